"""`DirectoryIndex`: what the surviving directory logs of an image say about its data blocks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from spadille.board.board_specs import BOARDS
from spadille.storage.device_paths import BLOCK_BYTES
from spadille_host.archive.ledger_index import SESSION_ID_PATTERN
from spadille_host.recovery.data_block import DataBlock
from spadille_host.recovery.directory_log import DirectoryLog, LedgerVersion

FLASH_START_ADDRESS = 0x10000000
# The indexes of the blocks at which a file system can start. An image may be a file system alone.
BASE_INDEXES = (0, *((board.flash_start - FLASH_START_ADDRESS) // BLOCK_BYTES for board in BOARDS))


class DirectoryIndex:
    """The ledger versions of `logs` whose last block is still among `blocks`.

    A log may be outdated and its blocks reused, so a version counts only if that block's length
    matches it to the byte.
    """

    def __init__(self, logs: Iterable[DirectoryLog], blocks: Sequence[DataBlock]) -> None:
        self.largest_sizes: dict[str, int] = defaultdict(int)  # by session id
        self.removed_ids: set[str] = set()
        self._blocks = blocks
        self._versions_by_block: dict[DataBlock, set[LedgerVersion]] = defaultdict(set)
        self._bases_by_version: dict[LedgerVersion, int] = {}
        for log in logs:
            self._add_log(log)

    def is_committed(self, block: DataBlock, session_id: str, size_bytes: int) -> bool:
        """Return whether `block` ended the ledger of `session_id` when it had `size_bytes`."""
        return any(
            (version.session_id, version.size_bytes) == (session_id, size_bytes)
            for version in self._versions_by_block.get(block, ())
        )

    def find_owner(self, block: DataBlock) -> tuple[str, int] | None:
        """Return the session whose newest version ends in `block`, and its file system's base."""
        owners = {
            (version.session_id, self._bases_by_version[version])
            for version in self._versions_by_block.get(block, ())
            if version.size_bytes == self.largest_sizes[version.session_id]
        }
        return owners.pop() if len(owners) == 1 else None

    def _add_log(self, log: DirectoryLog) -> None:
        self.removed_ids |= log.removed_ids
        versions = [
            version
            for version in log.versions
            if SESSION_ID_PATTERN.fullmatch(version.session_id)
            and version.size_bytes <= len(self._blocks) * BLOCK_BYTES
        ]
        for session_id, _, size_bytes in versions:
            self.largest_sizes[session_id] = max(self.largest_sizes[session_id], size_bytes)
        # The log does not say where its file system starts, so take the base that fits it best.
        matches_by_base = {base: self._match_blocks(versions, base) for base in BASE_INDEXES}
        base = max(matches_by_base, key=lambda base: len(matches_by_base[base]))
        for version in matches_by_base[base]:
            self._versions_by_block[self._blocks[base + version.last_block]].add(version)
            self._bases_by_version[version] = base

    def _match_blocks(self, versions: list[LedgerVersion], base: int) -> list[LedgerVersion]:
        return [
            version
            for version in versions
            if base + version.last_block < len(self._blocks)
            and self._blocks[base + version.last_block].has_size_of(version.size_bytes)
        ]
