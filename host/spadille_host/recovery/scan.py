"""The scan of a flash image for ledgers. docs/recovery.md explains the method."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from spadille.storage.device_paths import BLOCK_BYTES
from spadille_host.errors import UserError
from spadille_host.recovery.block_chains import Chain, ChainFinder
from spadille_host.recovery.data_block import (
    ERASED_BYTE,
    MAX_BLOCK_COUNT,
    DataBlock,
    parse_data_block,
)
from spadille_host.recovery.directory_index import DirectoryIndex
from spadille_host.recovery.directory_log import parse_directory_log
from spadille_host.recovery.records import (
    WORK_FILE_KIND,
    FramedRecord,
    get_checkpoint_sizes,
    join_records,
)

MAX_IMAGE_BYTES = MAX_BLOCK_COUNT * BLOCK_BYTES
_UF2_MAGIC = b"UF2\n"
_MAX_COPY_COUNT = 8  # for each session; the records of further copies are left unassigned


@dataclass
class RecoveredSession:
    """The copies of one session's ledger. Each has a record that those before it lack."""

    session_id: str
    copies: list[bytes] = field(default_factory=list)
    records: set[FramedRecord] = field(default_factory=set)  # of all copies
    has_start: bool = True  # false if only a directory identifies the records


@dataclass
class FlashScan:
    """`recorded_sizes` has the greatest size of each ledger in a directory or a checkpoint."""

    sessions: list[RecoveredSession]
    unassigned_records: list[FramedRecord]  # of no certain session, in the order of the flash
    recorded_sizes: dict[str, int]
    removed_ids: set[str]  # the sessions that a directory shows as deliberately removed


def read_image_file(path: Path) -> bytes:
    """Return the content of `path`. Raise UserError if it cannot be an image of a Pico's flash."""
    with path.open("rb") as file:
        image = file.read(MAX_IMAGE_BYTES + 1)
    if image.startswith(_UF2_MAGIC):
        raise UserError(f"{path} is a UF2 file. Save the flash as a binary image, ending in .bin.")
    if len(image) > MAX_IMAGE_BYTES:
        raise UserError(f"{path} is larger than 4 MB, so it is not an image of a Pico's flash.")
    return image


def scan_image(image: bytes) -> FlashScan:
    """Find the ledgers in `image`: the whole flash of any board, or a file system alone."""
    raw_blocks = [
        image[offset : offset + BLOCK_BYTES].ljust(BLOCK_BYTES, ERASED_BYTE)
        for offset in range(0, len(image), BLOCK_BYTES)
    ]
    blocks = [parse_data_block(index, block) for index, block in enumerate(raw_blocks)]
    directory = DirectoryIndex(map(parse_directory_log, raw_blocks), blocks)
    sessions = _assemble_sessions(blocks, directory)

    assigned_records = {record for session in sessions for record in session.records}
    all_records = [record for block in blocks for record in block.records]
    unassigned_records = dict.fromkeys(
        record
        for record in all_records
        if record.kind != WORK_FILE_KIND and record not in assigned_records
    )
    checkpoint_sizes = get_checkpoint_sizes(all_records)
    recorded_sizes = {
        session_id: max(size_bytes, checkpoint_sizes.get(session_id, 0))
        for session_id, size_bytes in directory.largest_sizes.items()
    }
    return FlashScan(sessions, list(unassigned_records), recorded_sizes, directory.removed_ids)


def _assemble_sessions(
    blocks: list[DataBlock], directory: DirectoryIndex
) -> list[RecoveredSession]:
    finder = ChainFinder(blocks, directory)
    chains_by_id: dict[str, list[Chain]] = defaultdict(list)
    for block in blocks:
        if session_id := block.get_started_session_id():
            chains_by_id[session_id] += finder.find_chains(block, session_id)

    sessions: dict[str, RecoveredSession] = {}
    linked_blocks: set[DataBlock] = set()
    for session_id, chains in chains_by_id.items():
        sessions[session_id] = RecoveredSession(session_id)
        chains.sort(key=lambda chain: (chain.last_event, chain.is_committed, chain.size_bytes))
        for chain in reversed(chains):
            linked_blocks.update(prefix.block for prefix in chain.list_prefixes())
            _add_copy(sessions[session_id], chain)

    # If an earlier block of a ledger is overwritten, only a directory identifies the later ones.
    for block in blocks:
        owner = directory.find_owner(block)
        if owner and block not in linked_blocks and owner[0] not in directory.removed_ids:
            session_id, base = owner
            session = sessions.setdefault(session_id, RecoveredSession(session_id, has_start=False))
            _add_copy(session, finder.find_ending(block, base, chains_by_id[session_id]))
    return [session for _, session in sorted(sessions.items()) if session.copies]


def _add_copy(session: RecoveredSession, chain: Chain) -> None:
    """Add the records of `chain` to `session`, unless they are known or were never committed."""
    if len(session.copies) == _MAX_COPY_COUNT:
        return
    records = chain.get_records()
    if _has_torn_event(chain):
        records = [record for record in records if record.event_number != chain.last_event]
    new_records = set(records) - session.records
    if not new_records or _is_superseded_write(session, chain, new_records):
        return
    # The best copy keeps its corrupt lines, so that it equals the device's file.
    is_verbatim = session.has_start and not session.copies and not _has_torn_event(chain)
    session.copies.append(chain.get_data() if is_verbatim else join_records(records))
    session.records |= new_records


def _has_torn_event(chain: Chain) -> bool:
    """Return whether the power failed between two records of the last event of `chain`."""
    if chain.is_committed or chain.block.is_full:
        return False
    return chain.unfinished_line.split(b" ")[1:2] == [b"%d" % chain.last_event]


def _is_superseded_write(
    session: RecoveredSession, chain: Chain, new_records: set[FramedRecord]
) -> bool:
    """Return whether `new_records` are one event that a power cut discarded before its commit.

    The table then entered that event again, so the session has other records with its number.
    """
    if chain.is_committed or any(record.event_number != chain.last_event for record in new_records):
        return False
    known_records = {
        record for record in session.records if record.event_number == chain.last_event
    }
    return not known_records.issubset(chain.get_records())
