"""Removal of results that one part of a file repeats from another, as a sheet of standings does."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal

from spadille_host.i18n.message import Message
from spadille_host.paper_import.ambiguities import Answers, resolve_question
from spadille_host.paper_import.raw_results import Layout, Section
from spadille_host.season.annotations import ImportedResult
from spadille_host.season.player_names import get_name_key


def sum_by_player(results: Iterable[ImportedResult]) -> dict[str, Decimal]:
    """Return the sum of `results` for each name key."""
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for result in results:
        sums[get_name_key(result.player_name)] += result.total
    return dict(sums)


def merge_sections(
    results_by_section: Mapping[Section, list[ImportedResult]],
    answers: Answers,
    warnings: list[Message],
) -> list[ImportedResult]:
    """Return the results of all sections, except repeated ones, which are added to `warnings`."""
    if len(results_by_section) == 1:
        return next(iter(results_by_section.values()))
    kept_results: list[ImportedResult] = []
    kept_by_player: dict[tuple[datetime.date, str], list[tuple[Layout, ImportedResult]]] = (
        defaultdict(list)
    )
    # The long layout has the most detail, so its results are the ones that are kept.
    for section in sorted(results_by_section, key=lambda section: section.layout != Layout.LONG):
        results_by_date = defaultdict(list)
        for result in results_by_section[section]:
            results_by_date[result.date].append(result)
        for date, results in results_by_date.items():
            table_names = {result.table_name for result in results}
            game_names = {result.game_name for result in results}
            earlier_entries = [
                (layout, result)
                for name_key in sum_by_player(results)
                for layout, result in kept_by_player[date, name_key]
                if _may_match(result.table_name, table_names)
                and _may_match(result.game_name, game_names)
            ]
            if _is_repetition(section, results, earlier_entries, answers):
                warnings.append(Message("remark.repeated", section.location, date))
                continue
            kept_results += results
            for result in results:
                kept_by_player[date, get_name_key(result.player_name)].append(
                    (section.layout, result)
                )
    return kept_results


def _may_match(name: str, other_names: set[str]) -> bool:
    """Return whether `name` is among `other_names`. An empty name matches any other."""
    return not name or name in other_names or "" in other_names


def _is_repetition(
    section: Section,
    results: list[ImportedResult],
    earlier_entries: list[tuple[Layout, ImportedResult]],
    answers: Answers,
) -> bool:
    """Return whether `results`, all of one date, repeat those in `earlier_entries`.

    Equal sums in another layout are a summary, and other sums in the same layout are another round.
    The user decides the other two cases.
    """
    if not earlier_entries:
        return False
    has_equal_sums = sum_by_player(results) == sum_by_player(
        result for _, result in earlier_entries
    )
    has_other_layout = any(layout != section.layout for layout, _ in earlier_entries)
    if has_equal_sums == has_other_layout:
        return has_equal_sums
    date = results[0].date
    choices = {"skip": Message("repeated.skip"), "add": Message("same-day.add")}
    subject_id = f"{section.section_id}.{date}"
    return (
        resolve_question(answers, "repeated", subject_id, choices, section.location, date) == "skip"
    )
