"""The user's choice of what counts towards a season, and the games that it selects."""

import datetime
from enum import StrEnum
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.season.measure import Measure
from spadille_host.season.repository import SeasonRepository, SeasonSession
from spadille_host.season.session_summary import UNSPECIFIED_GAME, GameSummary

DEFAULT_BEST_COUNT = 10


class RankingMethod(StrEnum):
    """The way in which a player's results, one for each attendance, make a score."""

    SUM = "sum"
    AVERAGE = "average"
    BEST = "best"  # The sum of the `SeasonFilter.best_count` highest results.


class SeasonFilter(BaseModel):
    """What counts and how it is ranked. The aliases are the keys of the form and JSON export."""

    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True)

    game_name: Annotated[str | None, Field(alias="game")] = None  # None selects all games.
    first_date: Annotated[datetime.date | None, Field(alias="first")] = None
    last_date: Annotated[datetime.date | None, Field(alias="last")] = None
    measure: Measure = Measure.COUNTERS
    method: RankingMethod = RankingMethod.SUM
    best_count: Annotated[PositiveInt, Field(alias="best")] = DEFAULT_BEST_COUNT
    min_attendance: Annotated[PositiveInt, Field(alias="minimum")] = 1

    def matches_date(self, date: datetime.date | None) -> bool:
        """Return whether `date` is in range, both ends included.

        An undated session could belong to any season, so None matches only if no range is set.
        """
        if date is None:
            return self.first_date is None and self.last_date is None
        return (self.first_date or date) <= date <= (self.last_date or date)

    def matches_game(self, game_name: str) -> bool:
        return self.game_name is None or self.game_name == game_name


class SelectedGame(NamedTuple):
    """One game of one session that counts towards the season."""

    session: SeasonSession
    game_name: str
    summary: GameSummary


class SeasonSelection:
    """The games in `repository` that match `season_filter`, and warnings about their sessions."""

    def __init__(self, repository: SeasonRepository, season_filter: SeasonFilter) -> None:
        first_date = season_filter.first_date
        last_date = season_filter.last_date
        if first_date and last_date and first_date > last_date:
            raise UserError(Message("bad.range", first_date, last_date))

        self._filter = season_filter
        self.games: list[SelectedGame] = []
        self.warnings = list(repository.read_errors)
        for session in repository.sessions:
            # An undated session is examined in any case, because it may need a warning.
            is_out_of_range = session.date and not season_filter.matches_date(session.date)
            if not session.is_excluded and not is_out_of_range:
                self._select_games(session)

        unique_names = dict.fromkeys(game.game_name for game in self.games)
        self.game_names = [name for name in unique_names if name != UNSPECIFIED_GAME]
        if season_filter.measure != Measure.COUNTERS and len(self.game_names) > 1:
            raise UserError(Message("bad.mixed-points"))

    def _select_games(self, session: SeasonSession) -> None:
        games = session.summary.games
        if UNSPECIFIED_GAME in games and not self._filter.matches_game(UNSPECIFIED_GAME):
            self._add_warning(session, Message("notice.no-game"))

        selected_games = []
        has_game_in_other_measure = False
        for game_name, summary in games.items():
            if not self._filter.matches_game(game_name):
                continue
            if self._filter.measure in summary.scores:
                selected_games.append(SelectedGame(session, game_name, summary))
            else:
                has_game_in_other_measure = True
        if has_game_in_other_measure and session.summary.is_imported:
            self._add_warning(session, Message("notice.other-measure"))

        if selected_games and not self._filter.matches_date(session.date):
            self._add_warning(session, Message("notice.undated-outside"))
            return
        if selected_games or session.summary.is_corrupt:
            for warning in session.find_warnings():
                self._add_warning(session, warning)
        self.games += selected_games

    def _add_warning(self, session: SeasonSession, warning: Message) -> None:
        self.warnings.append(Message("at", session.label, warning))
