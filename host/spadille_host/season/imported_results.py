"""Conversion of the imported results in the annotations into sessions, one for each table."""

import datetime
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache

from spadille_host.season.annotations import ImportedResult, SeasonAnnotations
from spadille_host.season.player_names import get_name_key
from spadille_host.season.session_summary import GameSummary, SessionSummary

_SESSION_ID_LENGTH = 12


@dataclass
class TableChange:
    """One table that an import stores, and the stored results that it replaces."""

    results: list[ImportedResult]
    replaced_results: list[ImportedResult] = field(default_factory=list)


def sum_totals(results: Iterable[ImportedResult]) -> Decimal:
    return sum((result.total for result in results), Decimal())


def group_by_table(results: Iterable[ImportedResult]) -> list[list[ImportedResult]]:
    """Split `results` by session, game, measure and round."""
    tables = defaultdict(list)
    for result in results:
        table_key = (get_session_id(result), result.game_name, result.measure, result.round_number)
        tables[table_key].append(result)
    return list(tables.values())


def list_active_results(annotations: SeasonAnnotations) -> list[ImportedResult]:
    """Return the results of all imports, except those that a later import replaced.

    A replaced result is active again once the import that replaced it is removed.
    """
    result_counts: Counter[ImportedResult] = Counter()
    for _, record in sorted(annotations.imports.items()):
        for result in record.replaced_results:
            result_counts[result] = max(result_counts[result] - 1, 0)
        result_counts.update(record.results)
    return list(result_counts.elements())


def get_session_id(result: ImportedResult) -> str:
    """Return the id of the session that `result` belongs to.

    It does not depend on the players or totals, so that the session keeps its annotations when a
    corrected file is imported.
    """
    return _hash_table_identity(result.date, result.table_name, result.session_index)


@lru_cache(maxsize=2**18)
def _hash_table_identity(date: datetime.date, table_name: str, session_index: int) -> str:
    identity = f"{date} {get_name_key(table_name)}"
    if session_index:
        identity += f"\n{session_index}"
    return hashlib.sha256(identity.encode()).hexdigest()[:_SESSION_ID_LENGTH]


def group_by_session(results: Iterable[ImportedResult]) -> dict[str, list[ImportedResult]]:
    results_by_session = defaultdict(list)
    for result in results:
        results_by_session[get_session_id(result)].append(result)
    return results_by_session


def summarize_imported_sessions(annotations: SeasonAnnotations) -> list[SessionSummary]:
    results_by_session = group_by_session(list_active_results(annotations))
    return [
        _summarize_session(session_id, results)
        for session_id, results in results_by_session.items()
    ]


def _summarize_session(session_id: str, results: list[ImportedResult]) -> SessionSummary:
    player_ids_by_name: dict[str, int] = {}
    games: dict[str, GameSummary] = defaultdict(GameSummary)
    for result in results:
        player_id = player_ids_by_name.setdefault(result.player_name, len(player_ids_by_name))
        total = int(result.total) if result.total % 1 == 0 else result.total
        scores = games[result.game_name].scores.setdefault(result.measure, {})
        scores[player_id] = scores.get(player_id, 0) + total
    return SessionSummary(
        session_id=session_id,
        date=results[0].date,
        player_names=list(player_ids_by_name),
        games=dict(games),
        table_name=results[0].table_name,
    )
