"""A season as translated text, tables and a chart, for the terminal, the page and the exports."""

import datetime
from decimal import ROUND_HALF_UP, Decimal

from spadille_host.i18n.formatting import Cell, format_cell
from spadille_host.i18n.message import Message
from spadille_host.i18n.translator import SEASON_CATALOGS, get_translator
from spadille_host.reports.chart import ChartSeries, LineChart
from spadille_host.reports.table import Table
from spadille_host.season.filter import RankingMethod, SeasonFilter, SeasonSelection
from spadille_host.season.measure import Score
from spadille_host.season.ranking import ContractKey, PlayerStanding, calculate_score, rank_players
from spadille_host.season.repository import SeasonRepository

_CHART_PLAYER_COUNT = 7
_AVERAGE_PRECISION = Decimal("0.01")


class SeasonReport:
    """The ranking of the players in `repository` under `season_filter`, worded in `language`."""

    def __init__(
        self, repository: SeasonRepository, season_filter: SeasonFilter, language: str
    ) -> None:
        selection = SeasonSelection(repository, season_filter)
        self.season_filter = season_filter
        self.language = language
        self.translate = get_translator(language, SEASON_CATALOGS).translate
        self.players = rank_players(selection.games, season_filter)
        self.hand_count = sum(game.summary.hand_count for game in selection.games)
        self.warnings = [warning.translate(language) for warning in selection.warnings]
        self._repository = repository
        self._selection = selection
        self._attendance_keys = list(
            dict.fromkeys(game.session.attendance_key for game in selection.games)
        )

    @property
    def title(self) -> str:
        game_titles = ", ".join(map(self._get_game_title, self._selection.game_names))
        if not game_titles:
            return self.translate("season")
        return f"{self.translate('season')}: {game_titles}"

    def describe_scope(self) -> list[str]:
        """Return phrases that state the period, the amount of play and the ranking method."""
        season_filter = self.season_filter
        phrases = []
        if period := self._describe_period():
            phrases.append(period)
        phrases.append(self.translate("evening-count", len(self._attendance_keys)))
        if self.hand_count:
            phrases.append(self.translate("hand-count", self.hand_count))
        unit = self.translate(f"in.{season_filter.measure}")
        method_key = f"ranked.{season_filter.method}"
        phrases.append(self.translate(method_key, unit, season_filter.best_count))
        if season_filter.min_attendance > 1:
            phrases.append(self.translate("ranked.minimum", season_filter.min_attendance))
        return phrases

    def _describe_period(self) -> str | None:
        dates = [key for key in self._attendance_keys if isinstance(key, datetime.date)]
        first_date = self.season_filter.first_date or min(dates, default=None)
        last_date = self.season_filter.last_date or max(dates, default=None)
        if first_date is None or last_date is None:
            return None
        if first_date == last_date:
            return format_cell(first_date, self.language)
        return Message("period", first_date, last_date).translate(self.language)

    def round_score(self, player: PlayerStanding) -> Score:
        """Return `player`'s score for display. Only an average is rounded, to two decimals."""
        score = Decimal(player.score.numerator) / player.score.denominator
        if self.season_filter.method == RankingMethod.AVERAGE:
            # Adding 0 turns -0.00 into 0.00.
            return score.quantize(_AVERAGE_PRECISION, ROUND_HALF_UP) + 0
        return int(score) if player.score.is_integer() else score

    def describe_contract(self, contract_key: ContractKey) -> str:
        """Return the contract's name, after the game's title if the season has several games."""
        contract_name = self._get_contract_name(contract_key)
        if len(self._selection.game_names) > 1:
            return f"{self._get_game_title(contract_key.game_name)}: {contract_name}"
        return contract_name

    def _get_contract_name(self, contract_key: ContractKey) -> str:
        formatter = self._repository.get_formatter(contract_key.game_name, self.language)
        name = contract_key.contract_id
        if formatter.game:
            name = formatter.translate_first(f"contract.{contract_key.contract_id}")
        if not name:
            return self.translate("plain-contract")
        return name[0].upper() + name[1:]

    def _get_game_title(self, game_name: str) -> str:
        return self._repository.get_game_title(game_name, self.language)

    def build_table(self, table_name: str) -> Table:
        """Build the table "ranking", "contracts", "partners" or "results"."""
        builders = {
            "ranking": self.build_ranking_table,
            "contracts": self.build_contracts_table,
            "partners": self.build_partners_table,
            "results": self.build_results_table,
        }
        return builders[table_name]()

    def build_ranking_table(self) -> Table:
        method = self.season_filter.method
        has_total_column = method != RankingMethod.SUM
        column_ids = ["place", "name", method]
        if has_total_column:
            column_ids.append("sum")
        column_ids += ["evenings", "declared", "won"]

        rows = []
        for player in self.players:
            row: list[Cell] = [player.rank, player.name, self.round_score(player)]
            if has_total_column:
                row.append(player.total)
            declared_count = sum(record.played_count for record in player.contracts.values())
            won_count = sum(record.won_count for record in player.contracts.values())
            rows.append([*row, player.attendance_count, declared_count, won_count])
        return self._create_table("ranking", column_ids, rows)

    def build_contracts_table(self) -> Table:
        rows: list[list[Cell]] = [
            [
                player.name,
                self._get_game_title(contract_key.game_name),
                self._get_contract_name(contract_key),
                record.played_count,
                record.won_count,
            ]
            for player in self.players
            for contract_key, record in player.list_contracts()
        ]
        return self._create_table("contracts", ["name", "game", "contract", "played", "won"], rows)

    def build_partners_table(self) -> Table:
        rows: list[list[Cell]] = [
            [player.name, partner_name, record.played_count, record.won_count]
            for player in self.players
            for partner_name, record in player.list_partners()
        ]
        return self._create_table("partners", ["name", "partner", "played", "won"], rows)

    def build_results_table(self) -> Table:
        rows: list[list[Cell]] = []
        for session, game_name, summary in self._selection.games:
            game_title = self._get_game_title(game_name)
            for player_id, score in summary.scores[self.season_filter.measure].items():
                person = session.people[player_id]
                rows.append([session.date, person, score, game_title, session.session_id])
        return self._create_table("results", ["date", "name", "result", "game", "session"], rows)

    def _create_table(self, title_key: str, column_ids: list[str], rows: list[list[Cell]]) -> Table:
        best_count = self.season_filter.best_count  # Only the heading of "best" shows it.
        headings = [self.translate(f"column.{column_id}", best_count) for column_id in column_ids]
        return Table(self.translate(title_key), headings, rows)

    @property
    def chart_title(self) -> str:
        season_filter = self.season_filter
        return self.translate(f"season-chart.{season_filter.method}", season_filter.best_count)

    def build_chart(self) -> LineChart:
        """Chart the score by which each leading player is ranked, as it was after each evening."""
        series_list = []
        for player in self.players[:_CHART_PLAYER_COUNT]:
            signed_score = format_cell(self.round_score(player), self.language, show_plus=True)
            label = f"{player.name} {signed_score}"
            series_list.append(ChartSeries(label, self._calculate_running_scores(player)))
        step_labels = [str(step) for step in range(len(self._attendance_keys) + 1)]
        axis_label = self.translate("column.evenings")
        return LineChart(self.chart_title, axis_label, step_labels, series_list)

    def _calculate_running_scores(self, player: PlayerStanding) -> list[float]:
        """Return 0, followed by `player`'s score after each evening of the season."""
        results: list[Score] = []
        scores = [0.0]
        for key in self._attendance_keys:
            if key in player.results:
                results.append(player.results[key])
                scores.append(float(calculate_score(results, self.season_filter)))
            else:
                scores.append(scores[-1])
        return scores
