"""Comparison of a file's tables with those of earlier imports, so that none counts twice.

A table has a date, a name, a game and a unit. An empty name or game matches any other, so a file
without a table column may hold several stored tables as one, and the reverse.
"""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from spadille_host.i18n.message import Message
from spadille_host.paper_import.ambiguities import Answers, resolve_question
from spadille_host.season.annotations import ImportedResult, SeasonAnnotations
from spadille_host.season.imported_results import (
    TableChange,
    get_session_id,
    group_by_table,
    list_active_results,
    sum_totals,
)
from spadille_host.season.measure import Measure
from spadille_host.season.player_names import get_name_key

type PersonResolver = Callable[[ImportedResult], str]
type _Fingerprint = tuple[tuple[str, Decimal], ...]

_MAX_DESCRIBED_RESULT_COUNT = 8


@dataclass(eq=False, slots=True)
class _Row:
    result: ImportedResult
    player_keys: tuple[str, ...]  # Of the person, and of the name in the file if it differs.
    is_matched: bool = False


@dataclass(eq=False)
class _Table:
    rows: list[_Row]
    dates: set[datetime.date]  # The date in the file, and the user's correction of it.
    matched_rows: list[_Row] = field(default_factory=list)  # Stored rows that a file's table has.
    is_disputed: bool = False  # Whether a question was about this stored table.

    @property
    def first_result(self) -> ImportedResult:
        return self.rows[0].result

    @property
    def name_key(self) -> str:
        # Release 0.1.0 stored the table "1.0" as it was typed.
        return get_name_key(self.first_result.table_name).removesuffix(".0")

    @property
    def unmatched_rows(self) -> list[_Row]:
        return [row for row in self.rows if not row.is_matched]


def find_changes(
    tables: list[list[ImportedResult]],
    annotations: SeasonAnnotations,
    answers: Answers,
    resolve_person: PersonResolver,
) -> list[TableChange]:
    """Return what importing `tables` changes in `annotations`.

    Raise AmbiguityError for each table that may be either a correction or another round, until
    `answers` says which. `resolve_person` returns the person that a result of the file counts for.
    """
    if not annotations.imports:
        return [TableChange(table) for table in tables]
    file_tables = [
        _Table([_create_row(result, resolve_person(result)) for result in table], {table[0].date})
        for table in tables
    ]
    return _TableMatcher(annotations, answers).find_changes(file_tables)


class _TableMatcher:
    """The stored tables. Each of their rows can be matched with one row of the file."""

    def __init__(self, annotations: SeasonAnnotations, answers: Answers) -> None:
        self._answers = answers
        self._tables_by_row: dict[_Row, _Table] = {}
        self._tables_by_player: dict[tuple[datetime.date, str], list[_Table]] = defaultdict(list)
        self._tables_by_name: dict[tuple[datetime.date, str], list[_Table]] = defaultdict(list)
        self._tables_by_fingerprint: dict[_Fingerprint, list[_Table]] = defaultdict(list)
        for results in group_by_table(list_active_results(annotations)):
            session_id = get_session_id(results[0])
            rows = [
                _create_row(result, annotations.resolve_person(session_id, result.player_name))
                for result in results
            ]
            date = results[0].date
            self._add_table(_Table(rows, {date, annotations.date_overrides.get(session_id, date)}))

    def _add_table(self, table: _Table) -> None:
        self._tables_by_row.update(dict.fromkeys(table.rows, table))
        for date in table.dates:
            if table.name_key:
                self._tables_by_name[date, table.name_key].append(table)
            for player_key in _get_player_keys(table.rows):
                self._tables_by_player[date, player_key].append(table)
        for fingerprint in _list_fingerprints(table.rows):
            self._tables_by_fingerprint[fingerprint].append(table)

    def find_changes(self, tables: list[_Table]) -> list[TableChange]:
        # All duplicates are matched first, so that no correction claims the stored rows of one.
        for match_table in (self._match_equal, self._match_subset, self._match_superset):
            for table in sorted(tables, key=lambda table: not table.name_key):
                if table.unmatched_rows:
                    match_table(table)
        changes = {}
        for number, table in enumerate(tables, start=1):
            if table.unmatched_rows:
                changes[number] = self._resolve_new_rows(table, str(number))
        for number, table in enumerate(tables, start=1):
            if number not in changes and (stored_table := self._find_shortened_table(table)):
                for row in table.rows + table.matched_rows:
                    row.is_matched = False
                changes[number] = self._resolve_conflict(table, [stored_table], str(number))
        return [change for _, change in sorted(changes.items()) if change]

    def _list_neighbors(self, table: _Table) -> list[_Table]:
        """Return the unmatched tables that share the date, and a player or name, with `table`."""
        date = table.first_result.date
        neighbors = dict.fromkeys(self._tables_by_name.get((date, table.name_key), []))
        for player_key in sorted(_get_player_keys(table.rows)):
            neighbors.update(dict.fromkeys(self._tables_by_player.get((date, player_key), [])))
        return [
            other for other in neighbors if other.unmatched_rows and _has_same_game(table, other)
        ]

    def _list_compatible(self, table: _Table) -> list[_Table]:
        return [other for other in self._list_neighbors(table) if _has_same_name(table, other)]

    def _match_equal(self, table: _Table) -> None:
        for other in self._list_compatible(table):
            if len(other.rows) == len(table.rows) and _try_match(
                table, other.unmatched_rows, len(table.rows)
            ):
                return

    def _match_subset(self, table: _Table) -> None:
        rows = [row for other in self._list_compatible(table) for row in other.unmatched_rows]
        _try_match(table, rows, len(table.rows))

    def _match_superset(self, table: _Table) -> None:
        for other in self._list_compatible(table):
            _try_match(table, other.unmatched_rows, len(other.unmatched_rows))

    def _find_shortened_table(self, table: _Table) -> _Table | None:
        """Return the stored table that equals the duplicate `table` except for extra players."""
        other = self._tables_by_row[table.matched_rows[0]]
        if other.is_disputed or not other.unmatched_rows or not _is_complete(table.rows):
            return None
        if any(self._tables_by_row[row] is not other for row in table.matched_rows):
            return None
        return None if _is_separate(other.unmatched_rows, table, other) else other

    def _resolve_new_rows(self, table: _Table, table_id: str) -> TableChange | None:
        if candidates := self._list_conflicts(table):
            return self._resolve_conflict(table, candidates, table_id)
        if table.matched_rows:
            other = self._tables_by_row[table.matched_rows[0]]
            if not _is_separate(table.unmatched_rows, other, table):
                # The table has gained players. It is stored whole, so that it is removed whole.
                return TableChange(_get_results(table.rows), _get_results(table.matched_rows))
        return TableChange(_get_results(table.unmatched_rows))

    def _list_conflicts(self, table: _Table) -> list[_Table]:
        """Return the stored tables that the unmatched rows of `table` may correct, best first."""
        rows = table.unmatched_rows
        # The same results under another date, name, game or unit.
        conflicts = {
            other: None
            for fingerprint in _list_fingerprints(rows)
            for other in self._tables_by_fingerprint.get(fingerprint, [])
            if len(other.unmatched_rows) == len(rows)
            and (
                table.dates & other.dates
                or (len(rows) > 1 and any(row.result.total for row in rows))
            )
        }
        for other in self._list_neighbors(table):
            equal_count, shared_count = _count_overlap(rows, other)
            has_same_players = shared_count == len(rows) == len(other.unmatched_rows)
            is_similar = has_same_players or equal_count * 2 > len(rows)
            if is_similar or (_has_same_name(table, other) and (shared_count or table.name_key)):
                conflicts[other] = None
        return sorted(conflicts, key=lambda other: _rank_conflict(table, other), reverse=True)

    def _resolve_conflict(
        self, table: _Table, candidates: list[_Table], table_id: str
    ) -> TableChange | None:
        rows = table.unmatched_rows
        choices = {answer: Message(f"same-day.{answer}") for answer in ("replace", "add", "skip")}
        descriptions = (_describe_rows(candidates[0].unmatched_rows), _describe_rows(rows))
        answer = resolve_question(self._answers, "same-day", table_id, choices, *descriptions)
        for other in candidates:
            other.is_disputed = True
        if answer != "replace":
            return TableChange(_get_results(rows)) if answer == "add" else None

        corrected_tables = [self._select_corrected_table(table, candidates, table_id)]
        stored_rows = corrected_tables[0].unmatched_rows
        new_rows = _remove_pairs(rows, stored_rows, compare_totals=False)[0]
        for other in candidates:
            # A table without a name may correct several stored tables at once.
            if not table.name_key and other not in corrected_tables and table.dates & other.dates:
                remaining_rows = _remove_pairs(
                    new_rows, other.unmatched_rows, compare_totals=False
                )[0]
                if len(remaining_rows) < len(new_rows):
                    corrected_tables.append(other)
                    stored_rows += other.unmatched_rows
                    new_rows = remaining_rows
        return self._create_correction(rows, stored_rows, table_id)

    def _select_corrected_table(
        self, table: _Table, candidates: list[_Table], table_id: str
    ) -> _Table:
        """Return the best of `candidates`. If several rounds of its players tie, ask the user."""
        best = candidates[0]
        best_rank = _rank_conflict(table, best)
        rivals = {
            str(number): other
            for number, other in enumerate(candidates, start=1)
            if _rank_conflict(table, other) == best_rank
            and _get_player_keys(other.rows) & _get_player_keys(best.rows)
        }
        if (
            len(
                {
                    tuple(_list_fingerprints(other.rows)) + tuple(other.dates)
                    for other in rivals.values()
                }
            )
            == 1
        ):
            return best
        choices = {number: _describe_rows(other.unmatched_rows) for number, other in rivals.items()}
        description = _describe_rows(table.unmatched_rows)
        return rivals[resolve_question(self._answers, "corrected", table_id, choices, description)]

    def _create_correction(
        self, rows: list[_Row], stored_rows: list[_Row], table_id: str
    ) -> TableChange:
        """Replace `stored_rows` with `rows`, and decide about players whom `rows` do not have."""
        new_rows, absent_rows = _remove_pairs(rows, stored_rows, compare_totals=True)
        new_rows, absent_rows = _remove_pairs(new_rows, absent_rows, compare_totals=False)
        for row in list(new_rows):  # A new name with an absent player's total is a renaming.
            equal_rows = [other for other in absent_rows if other.result.total == row.result.total]
            if len(equal_rows) == 1:
                new_rows.remove(row)
                absent_rows.remove(equal_rows[0])

        kept_rows = absent_rows if len(absent_rows) != len(new_rows) else []
        is_balanced = sum_totals(_get_results(rows + kept_rows)) == 0
        if kept_rows and (new_rows or not is_balanced or len(kept_rows) == 1):
            choices = {answer: Message(f"absent.{answer}") for answer in ("keep", "remove")}
            answer = resolve_question(
                self._answers, "absent", table_id, choices, _describe_rows(kept_rows)
            )
            kept_rows = kept_rows if answer == "keep" else []

        results = _get_results(rows)
        if kept_rows and _is_complete(kept_rows) and _is_complete(rows):
            stored_rows = [row for row in stored_rows if row not in kept_rows]
        else:
            results += [
                results[0]._replace(player_name=row.result.player_name, total=row.result.total)
                for row in kept_rows
            ]
        for row in stored_rows:
            row.is_matched = True
        return TableChange(results, _get_results(stored_rows))


def _create_row(result: ImportedResult, person: str) -> _Row:
    return _Row(result, tuple(dict.fromkeys(map(get_name_key, (person, result.player_name)))))


def _get_results(rows: Iterable[_Row]) -> list[ImportedResult]:
    return [row.result for row in rows]


def _get_player_keys(rows: Iterable[_Row]) -> set[str]:
    return {player_key for row in rows for player_key in row.player_keys}


def _list_fingerprints(rows: list[_Row]) -> list[_Fingerprint]:
    """Return the sorted totals of `rows` by person, and by the name in the file if that differs."""
    fingerprints = (
        tuple(sorted((row.player_keys[index], row.result.total) for row in rows))
        for index in (0, -1)
    )
    return list(dict.fromkeys(fingerprints))


def _has_same_name(table: _Table, other: _Table) -> bool:
    return not table.name_key or other.name_key in ("", table.name_key)


def _has_same_game(table: _Table, other: _Table) -> bool:
    """Return whether the tables have the same unit, and do not name different games."""
    result, other_result = table.first_result, other.first_result
    is_same_game = not result.game_name or other_result.game_name in ("", result.game_name)
    return is_same_game and result.measure == other_result.measure


def _is_complete(rows: list[_Row]) -> bool:
    """Return whether `rows` can be a whole table. Counters must sum to zero."""
    is_zero_sum = rows[0].result.measure == Measure.COUNTERS
    return len(rows) > 1 and not (is_zero_sum and sum_totals(_get_results(rows)))


def _is_separate(extra_rows: list[_Row], smaller_table: _Table, larger_table: _Table) -> bool:
    """Return whether the `extra_rows` of `larger_table` are a table or a round of their own."""
    has_repeated_player = _get_player_keys(extra_rows) & _get_player_keys(smaller_table.rows)
    return _is_complete(extra_rows) and (bool(has_repeated_player) or not larger_table.name_key)


def _remove_pairs(
    rows: list[_Row], other_rows: list[_Row], compare_totals: bool
) -> tuple[list[_Row], list[_Row]]:
    """Pair rows of the same player, and return the unpaired `rows` and `other_rows`."""
    rows_by_key: dict[tuple[str, Decimal | None], list[_Row]] = defaultdict(list)
    for other in other_rows:
        for player_key in other.player_keys:
            rows_by_key[player_key, other.result.total if compare_totals else None].append(other)
    unpaired_rows = []
    unpaired_others = dict.fromkeys(other_rows)
    for row in rows:
        total = row.result.total if compare_totals else None
        candidates = (
            other for key in row.player_keys for other in rows_by_key.get((key, total), [])
        )
        if partner := next((other for other in candidates if other in unpaired_others), None):
            del unpaired_others[partner]
        else:
            unpaired_rows.append(row)
    return unpaired_rows, list(unpaired_others)


def _try_match(table: _Table, stored_rows: list[_Row], required_count: int) -> bool:
    """Mark the rows that `table` and `stored_rows` share, if there are `required_count` of them."""
    rows = table.unmatched_rows
    unpaired_rows, unpaired_stored_rows = _remove_pairs(rows, stored_rows, compare_totals=True)
    if len(rows) - len(unpaired_rows) != required_count:
        return False
    unpaired = {*unpaired_rows, *unpaired_stored_rows}
    for row in rows + stored_rows:
        row.is_matched = row not in unpaired
    table.matched_rows += [row for row in stored_rows if row.is_matched]
    return True


def _count_overlap(rows: list[_Row], other: _Table) -> tuple[int, int]:
    """Count the `rows` that `other` has with an equal total, and those it has with any total."""
    other_rows = other.unmatched_rows
    unequal_rows = _remove_pairs(rows, other_rows, compare_totals=True)[0]
    unshared_rows = _remove_pairs(rows, other_rows, compare_totals=False)[0]
    return len(rows) - len(unequal_rows), len(rows) - len(unshared_rows)


def _rank_conflict(table: _Table, other: _Table) -> tuple[int, ...]:
    overlap = _count_overlap(table.unmatched_rows, other)
    return (*overlap, bool(table.dates & other.dates), table.name_key == other.name_key)


def describe_table(table: list[ImportedResult]) -> Message:
    """Return the date of the results in `table`, with the table's name if it has one."""
    first_result = table[0]
    if first_result.table_name:
        return Message("table-of", first_result.date, first_result.table_name)
    return Message("plain", first_result.date)


def describe_results(results: list[ImportedResult]) -> Message:
    """Return the table of `results`, with its first players and their totals."""
    first, *others = [
        Message("player-total", result.player_name, result.total)
        for result in results[:_MAX_DESCRIBED_RESULT_COUNT]
    ]
    for other in others:
        first = Message("list-pair", first, other)
    if len(results) > _MAX_DESCRIBED_RESULT_COUNT:
        first = Message("list-pair", first, "…")
    return Message("with-details", describe_table(results), first)


def _describe_rows(rows: list[_Row]) -> Message:
    return describe_results(_get_results(rows))
