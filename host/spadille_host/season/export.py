"""Rendering of a season report as CSV, XLSX, JSON or HTML."""

from pathlib import Path
from typing import Any

from spadille_host.i18n.translator import SEASON_CATALOGS
from spadille_host.reports.csv_writer import render_csv
from spadille_host.reports.jinja_environment import get_environment
from spadille_host.reports.json_writer import render_json
from spadille_host.reports.table import Table
from spadille_host.season.ranking import PlayerStanding
from spadille_host.season.report import SeasonReport

_JSON_FORMAT_VERSION = 1
_TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")


def render_season(report: SeasonReport, output_format: str, csv_table: str = "ranking") -> bytes:
    """Render `report` as a file. CSV holds only the table `csv_table`; other formats hold all."""
    match output_format:
        case "json":
            return render_json(_build_json_document(report))
        case "html":
            return _render_template(report, "season_file.html").encode()
        case "xlsx":
            return _render_workbook(report)
        case _:
            use_semicolons = output_format == "csv-semicolon"
            return render_csv(report.build_table(csv_table), use_semicolons=use_semicolons)


def render_html_fragment(report: SeasonReport) -> str:
    """Render `report` as HTML to embed in another page."""
    return _render_template(report, "season.html")


def _render_template(report: SeasonReport, template_name: str) -> str:
    environment = get_environment(report.language, _TEMPLATE_DIRECTORY, SEASON_CATALOGS)
    return environment.get_template(template_name).render(report=report)


def _render_workbook(report: SeasonReport) -> bytes:
    from spadille_host.reports.xlsx_writer import render_xlsx  # XlsxWriter is slow to import.

    notes = [report.title, *report.describe_scope(), *report.warnings]
    notes_table = Table(
        report.translate("notes"), [report.translate("column.note")], [[note] for note in notes]
    )
    return render_xlsx(
        [
            report.build_ranking_table(),
            report.build_contracts_table(),
            report.build_partners_table(),
            report.build_results_table(),
            notes_table,
        ]
    )


def _build_json_document(report: SeasonReport) -> dict[str, Any]:
    return {
        "format": _JSON_FORMAT_VERSION,
        "choice": report.season_filter.model_dump(),
        "hands": report.hand_count,
        "notices": report.warnings,
        "players": [_build_player_json(report, player) for player in report.players],
    }


def _build_player_json(report: SeasonReport, player: PlayerStanding) -> dict[str, Any]:
    return {
        "place": player.rank,
        "name": player.name,
        "score": report.round_score(player),
        "total": player.total,
        "evenings": {str(key): result for key, result in player.results.items()},
        "contracts": [
            {
                "game": contract_key.game_name,
                "contract": contract_key.contract_id,
                "played": record.played_count,
                "won": record.won_count,
            }
            for contract_key, record in player.list_contracts()
        ],
        "partners": [
            {"name": partner_name, "played": record.played_count, "won": record.won_count}
            for partner_name, record in player.list_partners()
        ],
    }
