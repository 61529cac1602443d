"""Adding an import to the annotations, and removing it with everything that it changed."""

from collections.abc import Iterable, Mapping

from spadille_host.season.annotations import ImportedResult, ImportRecord, SeasonAnnotations
from spadille_host.season.imported_results import (
    TableChange,
    get_session_id,
    group_by_table,
    sum_totals,
)
from spadille_host.season.player_names import get_name_key

type _Replacement = tuple[ImportedResult, int]  # A replaced result, and its successor's index.


def list_stored_results(annotations: SeasonAnnotations) -> list[ImportedResult]:
    """Return the results of all imports, including those that are replaced."""
    return [result for record in annotations.imports.values() for result in record.results]


def add_import(
    annotations: SeasonAnnotations,
    record: ImportRecord,
    changes: list[TableChange],
    people_by_key: Mapping[str, str],
) -> int:
    """Fill the empty `record` with `changes`, store it, and return its import number.

    `people_by_key` maps the key of a name in the file to the person that it stands for.
    """
    stored_results = list_stored_results(annotations)
    # The highest round number in each session. Every table gets a new one, so no two are equal.
    round_numbers: dict[str, int] = {}
    for result in stored_results:
        session_id = get_session_id(result)
        round_numbers[session_id] = max(result.round_number, round_numbers.get(session_id, 0))

    for change in changes:
        session_index = _select_session_index(annotations, change, round_numbers)
        session_id = get_session_id(change.results[0]._replace(session_index=session_index))
        if session_id not in round_numbers:
            annotations.clear_session(session_id)  # Release 0.1.0 left notes of removed imports.
            _copy_annotations(annotations, change, session_id)
        round_number = round_numbers[session_id] = round_numbers.get(session_id, -1) + 1

        first_index = len(record.results)
        indexes_by_key = {}
        for result in change.results:
            name_key = get_name_key(result.player_name)
            indexes_by_key[name_key] = len(record.results)
            if round_number != result.round_number or session_index:
                result = result._replace(round_number=round_number, session_index=session_index)
            record.results.append(result)
            if person := people_by_key.get(name_key):
                previous_person = annotations.name_overrides.get(session_id, {}).get(name_key, "")
                record.previous_people.setdefault(session_id, {}).setdefault(
                    name_key, previous_person
                )
                annotations.set_person(session_id, result.player_name, person)
        for result in change.replaced_results:
            record.replaced_results.append(result)
            record.successor_indexes.append(
                indexes_by_key.get(get_name_key(result.player_name), first_index)
            )
    return annotations.add_import(record)


def _select_session_index(
    annotations: SeasonAnnotations, change: TableChange, stored_session_ids: Mapping[str, int]
) -> int:
    """Return the session index of `change`. A new table joins no moved or excluded session."""
    first_result = change.results[0]
    for replaced in change.replaced_results:
        if get_session_id(replaced._replace(session_index=0)) == get_session_id(first_result):
            return replaced.session_index
    session_index = 0
    while (
        session_id := get_session_id(first_result._replace(session_index=session_index))
    ) in stored_session_ids:
        date = annotations.date_overrides.get(session_id, first_result.date)
        if date == first_result.date and session_id not in annotations.excluded_session_ids:
            break
        session_index += 1
    return session_index


def _copy_annotations(annotations: SeasonAnnotations, change: TableChange, session_id: str) -> None:
    """Give the new session `session_id` the annotations of the one that `change` corrects."""
    if not change.replaced_results:
        return
    replaced = change.replaced_results[0]
    source_id = get_session_id(replaced)
    if overrides := annotations.name_overrides.get(source_id):
        annotations.name_overrides[session_id] = dict(overrides)
    if source_id in annotations.excluded_session_ids:
        annotations.set_excluded(session_id, True)
    if replaced.date == change.results[0].date:
        annotations.set_date(session_id, annotations.date_overrides.get(source_id))


def remove_import(annotations: SeasonAnnotations, import_number: int) -> ImportRecord:
    """Remove and return the import `import_number`, or raise UserError if there is none.

    A later correction of one of its tables stays in force.
    """
    record = annotations.get_import(import_number)
    del annotations.imports[import_number]
    earlier_results = []
    for number, other_record in sorted(annotations.imports.items()):
        if number < import_number:
            earlier_results += other_record.results
        elif other_record.replaced_results:
            _complete_partial_corrections(other_record, record)
            _transfer_replacements(other_record, record)

    earlier_players = _get_players(earlier_results)
    remaining_players = _get_players(list_stored_results(annotations))
    remaining_session_ids = {session_id for session_id, _ in remaining_players}
    for session_id, name_key in _get_players(record.results):
        previous_person = record.previous_people.get(session_id, {}).get(name_key)
        if session_id not in remaining_session_ids:
            annotations.clear_session(session_id)
        elif (session_id, name_key) not in remaining_players:
            annotations.set_person(session_id, name_key, "")
        elif previous_person is not None and (session_id, name_key) in earlier_players:
            annotations.set_person(session_id, name_key, previous_person)
    return record


def _get_players(results: Iterable[ImportedResult]) -> set[tuple[str, str]]:
    """Return the session id and the name key of each of `results`."""
    return {(get_session_id(result), get_name_key(result.player_name)) for result in results}


def _list_replacements(record: ImportRecord) -> list[_Replacement]:
    if len(record.successor_indexes) == len(record.replaced_results):
        return list(zip(record.replaced_results, record.successor_indexes, strict=True))
    # In release 0.1.0, a result was replaced by one with the same date and player.
    indexes = {
        (result.date, get_name_key(result.player_name)): index
        for index, result in enumerate(record.results)
    }
    return [
        (result, indexes.get((result.date, get_name_key(result.player_name)), 0))
        for result in record.replaced_results
    ]


def _complete_partial_corrections(later_record: ImportRecord, removed_record: ImportRecord) -> None:
    """Give `later_record` the rest of each table of `removed_record` that it corrects in part.

    Release 0.1.0 stored only the changed results of a corrected table.
    """
    if later_record.successor_indexes:
        return
    replaced_results = set(later_record.replaced_results)
    for table in group_by_table(removed_record.results):
        unchanged_results = [result for result in table if result not in replaced_results]
        if len(unchanged_results) < len(table) and sum_totals(unchanged_results):
            later_record.results += unchanged_results
            later_record.replaced_results += unchanged_results


def _transfer_replacements(later_record: ImportRecord, removed_record: ImportRecord) -> None:
    """Make `later_record` replace the predecessors of the `removed_record` results it replaces."""
    predecessors: dict[ImportedResult, list[ImportedResult]] = {
        result: [] for result in removed_record.results
    }
    for result, index in _list_replacements(removed_record):
        for successor in removed_record.results[index : index + 1]:
            predecessors[successor].append(result)
    replacements = [
        (predecessor, index)
        for result, index in _list_replacements(later_record)
        for predecessor in predecessors.pop(result, [result])
    ]
    if [result for result, _ in replacements] != later_record.replaced_results:
        later_record.replaced_results = [result for result, _ in replacements]
        later_record.successor_indexes = [index for _, index in replacements]
