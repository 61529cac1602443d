"""Comparison and merging of two copies of one session's ledger.

Copies can differ in length, in line endings, or by corruption, and each then repairs the other.
They can also fork: the session was restored to two devices, and both continued it.
"""

import itertools
import json
from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from spadille.ledger.entry import Entry
from spadille.ledger.reading import entry_from
from spadille.ledger.record_codec import (
    ENTRY_RECORD_KINDS,
    RECORD_HAND,
    RECORD_REDO,
    RECORD_START,
    RECORD_UNDO,
    Record,
    decode_record,
)
from spadille_host.record_validation import INVALID_CONTENT_ERRORS

BEFORE_FIRST_EVENT = -1


class RecordLine(NamedTuple):
    """An intact line. `occurrence` counts from 1, and tells a doubled record's lines apart."""

    record: Record
    text: bytes
    occurrence: int


class _CorruptRun(NamedTuple):
    """Adjacent corrupt lines and their intact neighbors, which are None at an end of the file."""

    preceding: RecordLine | None
    texts: list[bytes]
    following: RecordLine | None


class LedgerCopy:
    """One copy of a ledger. `data` has LF line endings, and is parsed on first use."""

    def __init__(self, data: bytes) -> None:
        # A Windows editor or git may have added a byte order mark and changed the line endings.
        self.data = data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")

    @cached_property
    def lines(self) -> list[RecordLine | bytes]:
        """The non-empty lines in file order. A corrupt line is plain bytes."""
        lines: list[RecordLine | bytes] = []
        occurrences: Counter[bytes] = Counter()
        for text in filter(None, self.data.splitlines()):
            record = _decode_line(text)
            occurrences[text] += 1
            lines.append(RecordLine(record, text, occurrences[text]) if record else text)
        return lines

    @cached_property
    def intact_lines(self) -> list[RecordLine]:
        return [line for line in self.lines if isinstance(line, RecordLine)]

    @cached_property
    def records(self) -> frozenset[Record]:
        return frozenset(line.record for line in self.intact_lines)

    @cached_property
    def lines_by_event(self) -> dict[int, list[RecordLine]]:
        lines_by_event: dict[int, list[RecordLine]] = {}
        for line in self.intact_lines:
            lines_by_event.setdefault(line.record.event_number, []).append(line)
        return lines_by_event

    @cached_property
    def start_record(self) -> dict[str, Any]:
        """The JSON content of the start record. It is empty if the record is lost."""
        return parse_start_record(self.data)

    @property
    def last_event(self) -> int:
        return max(self.lines_by_event, default=BEFORE_FIRST_EVENT)

    @property
    def is_corrupt(self) -> bool:
        return len(self.intact_lines) < len(self.lines)

    def find_fork_event(self, other: LedgerCopy) -> int | None:
        """Return the event that follows the shared history of conflicting copies, or else None."""
        last_shared_event = BEFORE_FIRST_EVENT
        has_disjoint_event = False
        for event_number in sorted(self.lines_by_event.keys() & other.lines_by_event.keys()):
            own_records = {line.record for line in self.lines_by_event[event_number]}
            other_records = {line.record for line in other.lines_by_event[event_number]}
            # Corruption can only remove records, so a subset is no conflict.
            is_subset = own_records <= other_records or other_records <= own_records
            if is_subset or _is_reentered_hand(own_records ^ other_records):
                last_shared_event = event_number
                has_disjoint_event = False
            elif _has_conflict(own_records | other_records):
                return last_shared_event + 1
            elif event_number not in self._damaged_events & other._damaged_events:
                # Two parts of one event look like this too, but later events then agree.
                has_disjoint_event = True
        return last_shared_event + 1 if has_disjoint_event else None

    def measure_overlap(self, other: LedgerCopy) -> tuple[int, int]:
        """Return a sort key: the latest event with a shared record, and the number of those."""
        events = [record.event_number for record in self.records & other.records]
        return max(events, default=BEFORE_FIRST_EVENT), len(events)

    def merge_with(self, other: LedgerCopy) -> LedgerCopy:
        """Return a copy with every record of either copy, and any corruption not repaired."""
        if container := self.find_prefix_container(other):
            return container
        merged_lines: list[RecordLine] = []
        for event_number in sorted(self.lines_by_event.keys() | other.lines_by_event.keys()):
            own_lines = self.lines_by_event.get(event_number, [])
            other_lines = other.lines_by_event.get(event_number, [])
            merged_lines += _merge_event_lines(own_lines, other_lines)

        indexes = {line: index for index, line in enumerate(merged_lines)}
        corrupt_texts: dict[int, dict[bytes, None]] = defaultdict(dict)  # by next line's index
        for copy, other_copy in ((self, other), (other, self)):
            for run in copy._corrupt_runs:
                index = _locate_unrepaired_run(run, merged_lines, indexes, other_copy)
                if index is not None:
                    corrupt_texts[index] |= dict.fromkeys(run.texts)
        texts: list[bytes] = []
        for index, line in enumerate(merged_lines):
            texts += [*corrupt_texts.get(index, ()), line.text]
        return join_lines([*texts, *corrupt_texts.get(len(merged_lines), ())])

    def find_prefix_container(self, other: LedgerCopy) -> LedgerCopy | None:
        """Return the copy that starts with all bytes of the other one, or None if neither does."""
        if self.data.startswith(other.data):
            return self
        return other if other.data.startswith(self.data) else None

    def truncate_before(self, event_number: int) -> LedgerCopy:
        """Return a copy of the intact records that precede the event `event_number`."""
        lines = self.intact_lines
        return join_lines(line.text for line in lines if line.record.event_number < event_number)

    @cached_property
    def _corrupt_runs(self) -> list[_CorruptRun]:
        runs: list[_CorruptRun] = []
        preceding_line = None
        texts: list[bytes] = []
        for line in [*self.lines, None]:
            if isinstance(line, bytes):
                texts.append(line)
                continue
            if texts:
                runs.append(_CorruptRun(preceding_line, texts, line))
            preceding_line, texts = line, []
        return runs

    @cached_property
    def _damaged_events(self) -> set[int]:
        """The events that adjoin a corrupt line, and so may lack a record."""
        return {
            line.record.event_number
            for run in self._corrupt_runs
            if not _is_damaged_duplicate(run, self.intact_lines)
            for line in (run.preceding, run.following)
            if line
        }

    @cached_property
    def adjacent_lines(self) -> set[tuple[RecordLine | bytes | None, RecordLine | bytes | None]]:
        """Each pair of consecutive lines. None stands for the start of the file."""
        return set(itertools.pairwise([None, *self.lines]))


def join_lines(texts: Iterable[bytes]) -> LedgerCopy:
    """Return the ledger of the lines `texts`, framed as the device frames them."""
    return LedgerCopy(b"".join(b"\n%s\n" % text for text in texts))


def parse_start_record(data: bytes) -> dict[str, Any]:
    """Return the content of the first intact start record in `data`, or an empty dict."""
    for text in data.removeprefix(BOM_UTF8).splitlines():
        if RECORD_START in text and (record := _decode_line(text)) and record.kind == RECORD_START:
            with suppress(*INVALID_CONTENT_ERRORS):
                return {**json.loads(record.content.decode())}
    return {}


def parse_entry(record: Record) -> Entry | None:
    """Return the entry in `record`, or None if it has another kind or invalid content."""
    if record.kind in ENTRY_RECORD_KINDS:
        with suppress(*INVALID_CONTENT_ERRORS):
            return entry_from(record.content)
    return None


def _decode_line(text: bytes) -> Record | None:
    try:
        return decode_record(text)
    except ValueError:  # a valid checksum, but no event number or kind
        return None


def _is_reentered_hand(records: set[Record]) -> bool:
    """Return whether `records`, of one event, are a hand and the entry that replaced it when lost.

    A device that loses its newest record uses that event number again.
    """
    kinds = [record.kind for record in records]
    if kinds.count(RECORD_HAND) != 1 or RECORD_UNDO in kinds or RECORD_REDO in kinds:
        return False
    entries = [entry for entry in map(parse_entry, records) if entry and entry.is_hand()]
    return len(entries) == 2 and entries[0].line_number == entries[1].line_number


def _has_conflict(records: set[Record]) -> bool:
    """Return whether `records`, two or more, cannot all belong to one event."""
    keys = {
        record.content.partition(b"|")[0] if record.kind in ENTRY_RECORD_KINDS else record.kind
        for record in records
    }
    return len(keys) < len(records) or any(record.kind == RECORD_HAND for record in records)


def _merge_event_lines(first: list[RecordLine], second: list[RecordLine]) -> list[RecordLine]:
    """Return the union of two copies of an event, in the order of the more complete copy."""
    primary, secondary = sorted([first, second], key=lambda lines: (len(lines), lines))[::-1]
    primary_lines = set(primary)
    insertions: dict[RecordLine | None, list[RecordLine]] = defaultdict(list)  # by predecessor
    predecessor = None
    for line in secondary:
        if line in primary_lines:
            predecessor = line
        else:
            insertions[predecessor].append(line)
    merged_lines = insertions[None]
    for line in primary:
        merged_lines += [line, *insertions.get(line, ())]
    # A hand precedes the entry that replaced it.
    return sorted(merged_lines, key=lambda line: line.record.kind != RECORD_HAND)


def _is_damaged_duplicate(run: _CorruptRun, lines: list[RecordLine]) -> bool:
    """Return whether `run` has the checksum or the body of one of `lines`, and holds no more."""
    text = b"".join(run.texts)
    for line in lines:
        checksum, _, body = line.text.partition(b" ")
        # Either of the newlines around the line may have become part of it.
        if len(text) <= len(line.text) + 2 and (text.startswith(checksum) or text.endswith(body)):
            return True
    return False


def _locate_unrepaired_run(
    run: _CorruptRun,
    merged_lines: list[RecordLine],
    indexes: dict[RecordLine, int],
    other_copy: LedgerCopy,
) -> int | None:
    """Return the index in `merged_lines` at which `run` remains, or None if it is repaired."""
    if _is_damaged_duplicate(run, merged_lines):
        return None
    start_index = indexes[run.preceding] + 1 if run.preceding else 0
    end_index = indexes[run.following] if run.following else len(merged_lines)
    previous_event = run.preceding.record.event_number if run.preceding else BEFORE_FIRST_EVENT
    for index, line in enumerate(merged_lines[start_index : end_index + 1], start_index):
        if line.record.event_number > previous_event + 1:
            return index
        previous_event = line.record.event_number
    has_replacement = end_index > start_index
    if has_replacement or (run.preceding, run.following) in other_copy.adjacent_lines:
        return None
    return start_index
