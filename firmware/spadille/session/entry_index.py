"""Lookup of entries by line number, and of setups by id, in a ledger."""

import json
from array import array

from spadille.ledger.reading import LedgerReader, entry_from, parse_line_number
from spadille.ledger.record_codec import ENTRY_RECORD_KINDS, RECORD_SETUP
from spadille.session.game_setup import SETUP_ID_STRIDE, parse_setup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from spadille.ledger.entry import Entry
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.session.game_setup import GameSetup

# Offsets are stored in pages of 256 bytes, so that no allocation grows with the session.
_LINES_PER_PAGE = 64
_BYTES_PER_OFFSET = 4


def read_setup(ledger: LedgerFile, setup_id: int) -> GameSetup:
    """Return the setup with `setup_id`. Raise ValueError if both of its records are corrupt."""
    event_number = setup_id % SETUP_ID_STRIDE
    search_terms = [b" %d %s " % (event_number, RECORD_SETUP)]
    with LedgerReader(ledger) as reader:
        for _, record in reader.iterate_records_backward(None, search_terms):
            if record and record.event_number == event_number and record.kind == RECORD_SETUP:
                setup = parse_setup(event_number, json.loads(record.content))
                if setup.setup_id == setup_id:
                    return setup
    raise ValueError("%s: no intact setup record with id %d" % (ledger.path, setup_id))


class EntryIndex:
    """The score sheet as it was when `ledger` was `end_offset` bytes long (by default, now).

    The index is built lazily, from the end of the ledger back to the requested line. To keep the
    file open over many lookups, make them inside `with entry_index.reader`.
    """

    def __init__(
        self, ledger: LedgerFile, current_setup: GameSetup, end_offset: int | None = None
    ) -> None:
        self.reader = LedgerReader(ledger)
        self.end_offset = ledger.size if end_offset is None else end_offset
        self._ledger = ledger
        self._unindexed_end = self.end_offset
        self._offset_pages: dict[int, array] = {}  # An offset of 0 means "not found yet".
        self._search_terms: list[bytes] = []
        self._current_setup = current_setup
        self._cached_setup = current_setup

    def restrict_to_lines(self, line_numbers: Iterable[int]) -> None:
        """Declare that only `line_numbers` will be read. For a few lines, this is much faster."""
        self._search_terms = [b" %d|" % line_number for line_number in line_numbers]

    def read_entry(self, line_number: int) -> Entry | None:
        """Return the latest intact version of `line_number`, or None if there is none."""
        page_number, slot = divmod(line_number, _LINES_PER_PAGE)
        page = self._offset_pages.get(page_number)
        with self.reader:
            offset = page[slot] if page else 0
            if not offset:
                offset = self._index_back_to(line_number)
            if not offset:
                return None
            row = self.reader.read_content_at(offset)
        return entry_from(row)

    def get_setup(self, setup_id: int) -> GameSetup:
        """Return the setup with `setup_id`. The current one and the last one read are cached."""
        if setup_id == self._current_setup.setup_id:
            return self._current_setup
        if setup_id != self._cached_setup.setup_id:
            self._cached_setup = read_setup(self._ledger, setup_id)
        return self._cached_setup

    def _index_back_to(self, target_line_number: int) -> int:
        """Index earlier records until `target_line_number` is found. Return its offset, or 0."""
        pages = self._offset_pages
        records = self.reader.iterate_records_backward(self._unindexed_end, self._search_terms)
        for offset, record in records:
            self._unindexed_end = offset
            if record is None or record.kind not in ENTRY_RECORD_KINDS:
                continue
            line_number = parse_line_number(record.content)
            page_number, slot = divmod(line_number, _LINES_PER_PAGE)
            if page_number not in pages:
                pages[page_number] = array("I", bytes(_LINES_PER_PAGE * _BYTES_PER_OFFSET))
            page = pages[page_number]
            if not page[slot]:  # Otherwise a later version is already indexed.
                page[slot] = offset
            if line_number == target_line_number:
                return offset
        return 0
