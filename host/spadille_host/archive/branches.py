"""The rule for copies: the reduction of all copies of a session to ledgers that do not overlap.

Compatible copies are merged into one *variant*. If several variants remain, the session forked.
The variant with the most new hands keeps the session id. Each other one becomes a *branch*, in
which the shared lines are voided, or gives way if it has no new lines. Its corrections to shared
lines are appended to the variant in which those lines count.

The result depends only on the content of the copies, not on their names or order.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from spadille.ledger.entry import KIND_SHARE_OUT, Entry
from spadille.ledger.record_codec import (
    RECORD_ENTRY,
    RECORD_HAND,
    RECORD_PAID,
    RECORD_SETUP,
    RECORD_START,
    encode_entry,
    encode_record,
)
from spadille.session.payment_accounts import add_amounts
from spadille_host.archive.ledger_index import SESSION_ID_LENGTH
from spadille_host.archive.ledger_merge import LedgerCopy, RecordLine, join_lines
from spadille_host.archive.line_history import (
    get_latest_entries,
    iterate_line_versions,
    with_voided,
)
from spadille_host.i18n.message import Message
from spadille_host.record_validation import PAID_AMOUNT_KEYS

RESOLUTION_MESSAGE_KEYS = ("copies.forked", "copies.corrected", "copies.conflict")


class StoredBranch(NamedTuple):
    """A branch that has its own file: release 0.1.0 wrote it, or it was restored to a device."""

    session_id: str
    fork_event: int
    copy: LedgerCopy
    is_leaf: bool  # whether `copy` is its only variant, and it has no stored branch itself


class Resolution(NamedTuple):
    """The ledgers of a session, and what the user is told about them."""

    main_copy: LedgerCopy
    branch_copies: list[tuple[str, LedgerCopy]]  # each with the id of its branch
    superseded_ids: set[str]  # the stored branches that `main_copy` contains
    notices: list[Message]


@dataclass(eq=False)
class _Variant:
    copy: LedgerCopy
    parent: _Variant | None = None
    fork_event: int = 0
    stored_branch: StoredBranch | None = None
    corrected_line_numbers: set[int] = field(default_factory=set)


def merge_copies(copies: Iterable[LedgerCopy]) -> list[LedgerCopy]:
    """Merge the compatible ones among `copies`, and return the variants, which all conflict."""
    distinct_copies: list[LedgerCopy] = []
    for copy in sorted(copies, key=lambda copy: len(copy.data), reverse=True):
        if not any(copy.find_prefix_container(longer) for longer in distinct_copies):
            distinct_copies.append(copy)
    if len(distinct_copies) == 1:
        return distinct_copies  # without parsing it

    # A gap makes a copy compatible with a copy from another device, so merge the closest first.
    distinct_copies.sort(key=lambda copy: copy.data)
    variants = [copy for copy in distinct_copies if copy.records] or distinct_copies[:1]
    overlaps = {pair: pair[0].measure_overlap(pair[1]) for pair in combinations(variants, 2)}
    while overlaps:
        first, second = pair = max(overlaps, key=overlaps.__getitem__)
        del overlaps[pair]
        if first.find_fork_event(second) is None:
            merged_copy = first.merge_with(second)
            variants = [copy for copy in variants if copy not in pair]
            overlaps = {
                other_pair: overlap
                for other_pair, overlap in overlaps.items()
                if first not in other_pair and second not in other_pair
            }
            overlaps |= {
                (merged_copy, copy): merged_copy.measure_overlap(copy) for copy in variants
            }
            variants.append(merged_copy)
    return sorted(variants, key=lambda copy: len(copy.records), reverse=True)


def has_new_lines(copy: LedgerCopy, fork_event: int) -> bool:
    """Return whether `copy` has a counted hand or payment that was entered since `fork_event`."""
    return bool(_list_new_entries(copy, fork_event))


def can_give_way(copy: LedgerCopy, other: LedgerCopy, fork_event: int) -> bool:
    """Return whether only `other` has new lines, and it has all that `copy` says about lines."""
    versions = iterate_line_versions(copy)
    return has_new_lines(other, fork_event) and all(
        version.source.record in other.records for version in versions
    )


def resolve_copies(
    session_id: str, copies: Iterable[LedgerCopy], stored_branches: Sequence[StoredBranch] = ()
) -> Resolution:
    """Apply the rule for copies to `copies` of the session `session_id`."""
    merged_copies = merge_copies(copies)
    if len(merged_copies) == 1 and not stored_branches:
        return Resolution(merged_copies[0], [], set(), [])

    variants = [_Variant(copy) for copy in _share_history(merged_copies)]
    for variant in variants:
        variant.stored_branch = _find_stored_branch(variant.copy, stored_branches)
    variants = sorted(variants, key=lambda variant: _rank_variant(variant, variants), reverse=True)

    superseded_ids: set[str] = set()
    if stored_branch := variants[0].stored_branch:
        branch_id, fork_event, stored_copy, is_leaf = stored_branch
        own_copy = _create_branch(variants[0].copy, branch_id, session_id, fork_event)
        if is_leaf and stored_copy.records <= own_copy.records:
            superseded_ids.add(branch_id)
        else:
            variants.insert(0, _Variant(variants[0].copy.truncate_before(fork_event)))
    for index, variant in enumerate(variants[1:], 1):
        _assign_parent(variant, variants[:index])

    notices: list[Message] = []
    # A variant hands on the corrections that it received, so children go before their parents.
    for variant in reversed(variants[1:]):
        notices += _transfer_corrections(variant)
    if line_numbers := variants[0].corrected_line_numbers:
        notices.append(Message("copies.corrected", _format_numbers(line_numbers)))

    branch_copies: list[tuple[str, LedgerCopy]] = []
    for variant in variants[1:]:
        if variant.stored_branch or has_new_lines(variant.copy, variant.fork_event):
            branch_id = _get_branch_id(session_id, variant)
            branch_copy = _create_branch(variant.copy, branch_id, session_id, variant.fork_event)
            branch_copies.append((branch_id, branch_copy))
    branch_ids = dict.fromkeys(branch_id for branch_id, _ in branch_copies)
    notices[:0] = [Message("copies.forked", session_id, branch_id) for branch_id in branch_ids]
    return Resolution(variants[0].copy, branch_copies, superseded_ids, notices)


def _share_history(copies: list[LedgerCopy]) -> list[LedgerCopy]:
    """Repair each of `copies` with the records that the others have from before their fork."""
    repaired_copies = []
    for copy in copies:
        for other in copies:
            if fork_event := copy.find_fork_event(other):
                fork_event = _skip_lost_hands(copy, other, fork_event)
                copy = copy.merge_with(other.truncate_before(fork_event))
        repaired_copies.append(copy)
    return repaired_copies


def _skip_lost_hands(copy: LedgerCopy, other: LedgerCopy, fork_event: int) -> int:
    """Advance `fork_event` past the hands of `other` that `copy` lost, and then entered again."""
    first_versions = {version.key: version for version in [*iterate_line_versions(copy)][::-1]}
    reentered_line_numbers = {
        key.line_number
        for key, entry, source in first_versions.values()
        if entry.is_hand() and source.record.kind != RECORD_HAND
    }
    for key, _, _ in iterate_line_versions(other):
        skipped_events = range(fork_event, key.creation_event + 1)
        is_lost = key.line_number in reentered_line_numbers and bool(skipped_events)
        if is_lost and not any(event in skipped_events for event in copy.lines_by_event):
            fork_event = key.creation_event + 1
    return fork_event


def _list_new_entries(copy: LedgerCopy, fork_event: int) -> list[Entry]:
    return [
        entry
        for key, entry in get_latest_entries(copy).items()
        if key.creation_event >= fork_event
        and entry.is_counted()
        and (entry.is_hand() or (entry.kind != KIND_SHARE_OUT and any(entry.payments)))
    ]


def _rank_variant(
    variant: _Variant, variants: list[_Variant]
) -> tuple[bool, bool, int, int, bytes]:
    """Return a sort key, which is highest for the variant that keeps the session id."""
    copy = variant.copy
    fork_events = [copy.find_fork_event(other.copy) or 0 for other in variants]
    return (
        has_new_lines(copy, max(fork_events)),
        variant.stored_branch is None,
        sum(entry.is_hand() for entry in _list_new_entries(copy, 0)),
        copy.last_event,
        b"".join(sorted({line.text for line in copy.intact_lines})),
    )


def _find_stored_branch(
    copy: LedgerCopy, stored_branches: Sequence[StoredBranch]
) -> StoredBranch | None:
    """Return the one of `stored_branches` that was made from `copy`, or None."""
    for branch in sorted(stored_branches, key=lambda branch: branch.fork_event, reverse=True):
        candidate = _create_branch(copy, branch.session_id, "", branch.fork_event)
        common_events = candidate.lines_by_event.keys() & branch.copy.lines_by_event.keys()
        first_event = min(
            (event for event in common_events if event >= branch.fork_event), default=0
        )
        if first_event and any(
            line.record in branch.copy.records for line in candidate.lines_by_event[first_event]
        ):
            return branch
    return None


def _assign_parent(variant: _Variant, candidates: list[_Variant]) -> None:
    """Set the parent of `variant` to the one of `candidates` that shares the most history."""
    if variant.stored_branch:
        variant.parent, variant.fork_event = candidates[0], variant.stored_branch.fork_event
        return
    fork_events = {other: variant.copy.find_fork_event(other.copy) or 0 for other in candidates}
    variant.parent, variant.fork_event = max(fork_events.items(), key=lambda item: item[1])


def _transfer_corrections(variant: _Variant) -> list[Message]:
    """Apply the corrections of shared lines in `variant` to its parent, as a three-way merge.

    Return a notice if both changed the facts of a line differently. The parent's facts then count.
    """
    parent = variant.parent
    assert parent is not None
    own_entries = get_latest_entries(variant.copy)
    parent_entries = get_latest_entries(parent.copy)
    current_keys = {key.line_number: key for key in parent_entries}
    conflicting_line_numbers: set[int] = set()
    corrections: list[Entry] = []
    for key, base in get_latest_entries(variant.copy.truncate_before(variant.fork_event)).items():
        own_entry = own_entries.get(key, base)
        parent_entry = parent_entries.get(key)
        if parent_entry is None or current_keys[key.line_number] != key:
            continue  # the parent has replaced this line
        base_row, own_row, parent_row = map(_encode_unvoided, (base, own_entry, parent_entry))
        if len({base_row, own_row, parent_row}) == 3:
            conflicting_line_numbers.add(key.line_number)
        content_source = own_entry if parent_row == base_row else parent_entry
        voided_source = own_entry if parent_entry.is_voided == base.is_voided else parent_entry
        merged_entry = with_voided(content_source, voided_source.is_voided)
        is_changed = encode_entry(merged_entry) != encode_entry(parent_entry)
        if is_changed and (merged_entry.is_counted() or parent_entry.is_counted()):
            if own_entry.setup_id != base.setup_id and content_source is own_entry:
                merged_entry.setup_id = _import_setup(parent, variant.copy, own_entry.setup_id)
            corrections.append(merged_entry)

    event_number = parent.copy.last_event + 1
    records = [encode_record(event_number, RECORD_ENTRY, entry) for entry in corrections]
    parent.copy = LedgerCopy(b"".join([parent.copy.data, *records]))
    parent.corrected_line_numbers.update(entry.line_number for entry in corrections)
    if conflicting_line_numbers:
        return [Message("copies.conflict", _format_numbers(conflicting_line_numbers))]
    return []


def _import_setup(target: _Variant, source: LedgerCopy, setup_id: int) -> int:
    """Return the id in `target` of the setup `setup_id` of `source`. Append it if it is missing."""
    setup_fields = _parse_setups(source).get(setup_id)
    if setup_fields is None:
        return setup_id
    for target_id, target_fields in _parse_setups(target.copy).items():
        if target_fields == setup_fields:
            return target_id
    event_number = target.copy.last_event + 1
    setup_data = encode_record(event_number, RECORD_SETUP, setup_fields)
    target.copy = LedgerCopy(target.copy.data + setup_data)
    return event_number


def _parse_setups(copy: LedgerCopy) -> dict[int, object]:
    """Return the content of each setup by its id, which defaults to its event number."""
    setups: dict[int, object] = {}
    for (event_number, kind, content), _, _ in copy.intact_lines:
        if kind == RECORD_SETUP:
            fields = json.loads(content)
            setups[fields.pop("id", event_number)] = fields
    return setups


def _encode_unvoided(entry: Entry) -> bytes:
    return encode_entry(with_voided(entry, False))


def _get_branch_id(session_id: str, variant: _Variant) -> str:
    """Return an id that depends on the first event of the branch, so it stays as that grows."""
    if variant.parent is None:
        return session_id
    if variant.stored_branch:
        return variant.stored_branch.session_id
    lines = variant.copy.intact_lines
    own_texts = (line.text for line in lines if line.record.event_number >= variant.fork_event)
    first_text = next(own_texts, b"")
    parent_id = _get_branch_id(session_id, variant.parent)
    return hashlib.sha256(parent_id.encode() + first_text).hexdigest()[:SESSION_ID_LENGTH]


def _create_branch(copy: LedgerCopy, branch_id: str, parent_id: str, fork_event: int) -> LedgerCopy:
    """Return `copy` as the session `branch_id`, with the lines from before `fork_event` voided.

    Each record is rewritten in its position, so the branch of a longer copy only appends to the
    branch of a shorter one.
    """
    replacement_texts = {
        source: encode_record(*source.record[:2], with_voided(entry, True)).strip()
        for key, entry, source in iterate_line_versions(copy)
        if key.creation_event < fork_event
    }
    replacement_texts |= _rebase_paid_records(copy, fork_event)
    start_fields = copy.start_record | {"id": branch_id, "parent": parent_id, "fork": fork_event}
    # A start record is encoded twice, after an empty line. This line is one of the two.
    start_text = encode_record(0, RECORD_START, start_fields).splitlines()[1]
    texts = [] if copy.start_record else [start_text]
    for line in copy.lines:
        if not isinstance(line, RecordLine):
            texts.append(line)
        elif line.record.kind == RECORD_START:
            texts.append(start_text)
        else:
            texts.append(replacement_texts.get(line, line.text))
    return join_lines(texts)


def _rebase_paid_records(copy: LedgerCopy, fork_event: int) -> dict[RecordLine, bytes]:
    """Return the text of each "paid" record, without what was paid before `fork_event`.

    Those payments belong to the shared lines, which count in the parent.
    """
    shared_fields = {}
    texts = {}
    for line in copy.intact_lines:
        event_number, kind, content = line.record
        if kind != RECORD_PAID:
            continue
        fields = json.loads(content)
        if event_number < fork_event:
            shared_fields = fields.copy()
        for key in PAID_AMOUNT_KEYS:
            amounts = add_amounts(dict(fields.get(key, ())), dict(shared_fields.get(key, ())), -1)
            fields[key] = sorted(amounts.items())
        texts[line] = encode_record(event_number, RECORD_PAID, fields).splitlines()[1]
    return texts


def _format_numbers(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, sorted(numbers)))
