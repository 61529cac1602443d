"""`spadille season`: the ranking, and the subcommands that annotate sessions.

Most imports are inside the functions, so that `--help` and usage errors appear quickly.
"""

import functools
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spadille_host.commands import _options, _output, _season
from spadille_host.errors import UserError
from spadille_host.season.measure import Measure
from spadille_host.text_table import format_text_table, sanitize_text

if TYPE_CHECKING:
    from spadille_host.season.report import SeasonReport
    from spadille_host.season.repository import SeasonSession

_DATE_TYPE = click.DateTime(["%Y-%m-%d", "%d.%m.%Y"])
_COUNT_TYPE = click.IntRange(min=1)
_session_argument = click.argument("session_selector", metavar="EVENING")


@click.group("season", invoke_without_command=True)
@click.option("--game", "game_title", metavar="GAME", help="Count this game alone.")
@click.option("--from", "first_date", type=_DATE_TYPE, metavar="DATE", help="As in 2027-01-05.")
@click.option(
    "--to", "last_date", type=_DATE_TYPE, metavar="DATE", help="The last date that counts."
)
@click.option(
    "--average",
    "use_average",
    is_flag=True,
    help="Rank by the average for an evening, not the sum.",
)
@click.option(
    "--best",
    "best_count",
    type=_COUNT_TYPE,
    metavar="N",
    help="Rank by each player's N best evenings.",
)
@click.option(
    "--minimum",
    "min_attendance",
    type=_COUNT_TYPE,
    default=1,
    metavar="N",
    help="Evenings needed for a place.",
)
@click.option(
    "--in",
    "measure_name",
    type=_season.MEASURE_CHOICE,
    default="counters",
    help="Counters, the game's own points, or its official list.  [default: counters]",
)
@click.option(
    "--show",
    "table_name",
    type=click.Choice(["ranking", "contracts", "partners", "results"], case_sensitive=False),
    default="ranking",
    help="The table for the terminal or a CSV file.  [default: ranking]",
)
@click.option(
    "--format",
    "-f",
    "output_format",
    type=_output.FORMAT_CHOICE,
    help="[default: text, or what the output's name says]",
)
@click.option(
    "--output",
    "-o",
    "output_path",
    metavar="FILE",
    type=_output.OUTPUT_PATH_TYPE,
    help="A .csv, .xlsx, .json or .html file to write.",
)
@click.option(
    "--language",
    type=_options.LANGUAGE_CHOICE,
    envvar="SPADILLE_LANGUAGE",
    help="[default: the club's, or else the computer's]",
)
@_options.ledger_directory_option
@click.pass_context
def command(
    context: click.Context,
    game_title: str | None,
    first_date: datetime | None,
    last_date: datetime | None,
    use_average: bool,
    best_count: int | None,
    min_attendance: int,
    measure_name: str,
    table_name: str,
    output_format: str | None,
    output_path: Path | None,
    language: str | None,
    ledger_directory: Path,
) -> None:
    """Rank the players of a folder of ledgers and paper tables.

    The commands below set the records right. They keep notes beside the ledgers, which never
    change. EVENING is the start of an id, or a date on which only one table played.

    \b
    spadille season --from 2026-09-01 --best 10 --minimum 5
    spadille season --game skat --in list --output season.xlsx
    """
    context.obj = ledger_directory
    if context.invoked_subcommand:
        return

    from spadille_host.season.club_config import get_club_language
    from spadille_host.season.filter import DEFAULT_BEST_COUNT, RankingMethod, SeasonFilter
    from spadille_host.season.report import SeasonReport
    from spadille_host.season.repository import SeasonRepository

    if use_average and best_count:
        raise UserError("Rank by --average or by --best, not both.")
    method = RankingMethod.SUM
    if use_average:
        method = RankingMethod.AVERAGE
    elif best_count:
        method = RankingMethod.BEST

    repository = SeasonRepository(ledger_directory)
    if not repository.sessions and not repository.read_errors:
        raise UserError(
            f"{ledger_directory} holds no evenings. "
            "Export or import some, or name another --folder."
        )
    # `--game ""` is passed on as it is, and selects the imported results that name no game.
    game_name = _season.resolve_game_name(repository, game_title) if game_title else game_title
    season_filter = SeasonFilter(
        game_name=game_name,
        first_date=first_date.date() if first_date else None,
        last_date=last_date.date() if last_date else None,
        measure=Measure(measure_name),
        method=method,
        best_count=best_count or DEFAULT_BEST_COUNT,
        min_attendance=min_attendance,
    )
    language = language or get_club_language(repository.config)
    report = SeasonReport(repository, season_filter, language)

    _print_warnings(report)
    if not report.players:
        raise UserError("No results are left to rank. Check the game, the dates and --in.")
    if output_format or output_path:
        _export_report(report, table_name, output_format, output_path, ledger_directory)
    else:
        _print_report(report, table_name)


def _print_warnings(report: SeasonReport) -> None:
    for warning in report.warnings:
        click.echo(sanitize_text(warning), err=True)
    if report.warnings:
        click.echo("`spadille season --help` has the commands that set evenings right.", err=True)


def _print_report(report: SeasonReport, table_name: str) -> None:
    table = report.build_table(table_name)
    click.echo(sanitize_text(report.title))
    click.echo(", ".join(report.describe_scope()))
    click.echo()
    click.echo("\n".join(format_text_table([table.headings, *table.rows])))


def _export_report(
    report: SeasonReport,
    table_name: str,
    requested_format: str | None,
    output_path: Path | None,
    ledger_directory: Path,
) -> None:
    """Write `report` to `output_path`, or to standard output if that is None or "-"."""
    from spadille_host.reports.export import ExportResult, save_report_as
    from spadille_host.season.export import render_season

    requested_formats = (requested_format,) if requested_format else ()
    [output_format] = _output.resolve_output_formats(
        output_path, requested_formats, report.language
    )
    content = render_season(report, output_format, table_name)
    if output_path is None or output_path == _output.STANDARD_OUTPUT:
        click.echo(content, nl=False)
        return
    result = ExportResult()
    save_report_as(ledger_directory, output_path, content, result)
    click.echo(result.written_paths[0])
    for note in result.notes:
        click.echo(note, err=True)


def _register_subcommand(name: str) -> Callable[[Callable[..., None]], click.Command]:
    """Return a decorator that adds a function to `spadille season` as the subcommand `name`.

    The function's first argument is the value of --folder, given before or after `name`.
    """

    def register_function(function: Callable[..., None]) -> click.Command:
        @command.command(name)
        @click.option(
            "--folder",
            "ledger_directory",
            type=click.Path(file_okay=False, path_type=Path),
            help="As for season.",
        )
        @click.pass_obj
        @functools.wraps(function)
        def run_subcommand(
            group_directory: Path, ledger_directory: Path | None, **arguments: object
        ) -> None:
            function(ledger_directory or group_directory, **arguments)

        return run_subcommand

    return register_function


@_register_subcommand("evenings")
def list_sessions(ledger_directory: Path) -> None:
    """List the evenings, with their ids and players."""
    from spadille_host.season.repository import SHORT_ID_LENGTH, SeasonRepository

    repository = SeasonRepository(ledger_directory)
    headings = ["Id", "Date", "Game", "Hands", "Players", ""]
    rows = [
        [
            session.session_id[:SHORT_ID_LENGTH],
            session.date or "undated",
            repository.format_game_titles(session, "en"),
            "paper" if session.summary.is_imported else session.summary.hand_count,
            ", ".join(session.people),
            _describe_status(session),
        ]
        for session in repository.sessions
    ]
    click.echo("\n".join(format_text_table([headings, *rows])))
    for error in repository.read_errors:
        click.echo(error.translate("en"), err=True)


def _describe_status(session: SeasonSession) -> str:
    if session.is_excluded:
        return "left out"
    if session.summary.is_corrupt:
        return "damaged"
    return ""


@_register_subcommand("date")
@_session_argument
@click.argument("date", type=_DATE_TYPE, metavar="[DATE]", required=False)
def set_date(ledger_directory: Path, session_selector: str, date: datetime | None) -> None:
    """Date an evening. Without DATE, it has its own again."""
    from spadille_host.season.annotations import edit_annotations

    session = _find_session(ledger_directory, session_selector)
    new_date = date.date() if date else None
    with edit_annotations(ledger_directory) as annotations:
        annotations.set_date(session.root_id, new_date)
    click.echo(f"{session.session_id} is dated {new_date or 'as it was recorded'}.")


@_register_subcommand("name")
@_session_argument
@click.argument("recorded_name", metavar="RECORDED")
@click.argument("person")
def set_person(
    ledger_directory: Path, session_selector: str, recorded_name: str, person: str
) -> None:
    """Say who a player was on one evening: "Player 3", or which Jens."""
    from spadille_host.season.annotations import edit_annotations

    session = _find_session(ledger_directory, session_selector)
    recorded_name = _resolve_player_name(
        recorded_name, session.summary.player_names, "that evening"
    )
    with edit_annotations(ledger_directory) as annotations:
        annotations.set_person(session.root_id, recorded_name, person)
    resolved_person = annotations.resolve_person(session.root_id, recorded_name)
    click.echo(f"In {session.session_id}, {recorded_name} counts as {resolved_person}.")


@_register_subcommand("merge")
@click.argument("spelling")
@click.argument("person", required=False)
def merge_spelling(ledger_directory: Path, spelling: str, person: str | None) -> None:
    """Count a spelling as PERSON on every evening. Without PERSON, undo that."""
    from spadille_host.season.annotations import edit_annotations
    from spadille_host.season.repository import SeasonRepository

    repository = SeasonRepository(ledger_directory)
    merged_spellings = [merge.spelling for merge in repository.annotations.spelling_merges.values()]
    spelling = _resolve_player_name(spelling, repository.people + merged_spellings, "the season")
    with edit_annotations(ledger_directory) as annotations:
        if person:
            annotations.merge_spelling(spelling, person)
        else:
            annotations.unmerge_spelling(spelling)
    resolved_person = annotations.resolve_person(root_id="", recorded_name=spelling)
    click.echo(f"{spelling} counts as {resolved_person}.")


@_register_subcommand("leave-out")
@_session_argument
@click.option("--undo", is_flag=True, help="Let it count again.")
def exclude_session(ledger_directory: Path, session_selector: str, undo: bool) -> None:
    """Leave an evening out of the season."""
    from spadille_host.season.annotations import edit_annotations

    session = _find_session(ledger_directory, session_selector)
    with edit_annotations(ledger_directory) as annotations:
        annotations.set_excluded(session.session_id, is_excluded=not undo)
    click.echo(f"{session.session_id} {'counts' if undo else 'is left out'}.")


def _find_session(ledger_directory: Path, session_selector: str) -> SeasonSession:
    from spadille_host.season.repository import SeasonRepository

    return SeasonRepository(ledger_directory).find_session(session_selector)


def _resolve_player_name(user_input: str, known_names: list[str], scope_description: str) -> str:
    """Return the one of `known_names` that matches `user_input`, or raise UserError."""
    from spadille_host.input_matching import describe_value, format_suggestion
    from spadille_host.season.player_names import get_name_key

    for name in known_names:
        if get_name_key(name) == get_name_key(user_input):
            return name
    suggestion = format_suggestion(user_input, known_names)
    raise UserError(
        f"There is no {describe_value(user_input)} in {scope_description}. {suggestion}"
    )
