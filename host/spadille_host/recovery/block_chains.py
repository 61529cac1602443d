"""Linking of data blocks into chains, each of which is one version of one session's ledger."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from spadille.storage.device_paths import BLOCK_BYTES
from spadille_host.recovery.data_block import DataBlock, Link, count_pointers
from spadille_host.recovery.directory_index import BASE_INDEXES, DirectoryIndex
from spadille_host.recovery.records import FramedRecord, parse_record

_MAX_LINE_BYTES = 4 * BLOCK_BYTES  # longer than any record


@dataclass(eq=False)
class Chain:
    """A run of consecutive blocks that ends in `block`. `parent` is the run without that block."""

    block: DataBlock
    parent: Chain | None
    size_bytes: int
    records: list[FramedRecord]  # those that end in `block`
    last_event: int
    unfinished_line: bytes
    link: Link = Link.INTACT
    children: list[Chain] = field(default_factory=list)
    is_committed: bool = False  # a directory gives exactly this chain to its session
    is_confirmed: bool = False  # this chain or an extension of it is committed
    is_foreign: bool = False  # only another session has committed an extension of it

    def with_block(self, block: DataBlock) -> Chain:
        line_end, newline, _ = block.payload.partition(b"\n")
        shared_record = parse_record(self.unfinished_line + line_end) if newline else None
        records = [shared_record, *block.records] if shared_record else block.records
        unfinished_line = (self.unfinished_line + block.payload).rpartition(b"\n")[2]
        return Chain(
            block,
            parent=self,
            size_bytes=self.size_bytes + len(block.payload),
            records=records,
            last_event=records[-1].event_number if records else self.last_event,
            unfinished_line=unfinished_line[:_MAX_LINE_BYTES],
            link=block.check_link(self.unfinished_line, self.last_event),
        )

    def list_prefixes(self) -> list[Chain]:
        """Return the chains that end in each of this chain's blocks, shortest first."""
        prefixes: list[Chain] = [self]
        while parent := prefixes[-1].parent:
            prefixes.append(parent)
        return prefixes[::-1]

    def get_records(self) -> list[FramedRecord]:
        return [record for prefix in self.list_prefixes() for record in prefix.records]

    def get_data(self) -> bytes:
        """Return the bytes of the file, without a last line that is unfinished."""
        data = b"".join(prefix.block.payload for prefix in self.list_prefixes())
        return data if self.is_committed else data[: data.rfind(b"\n") + 1]


class ChainFinder:
    """Follows the pointers of `blocks`, and accepts only links that other evidence supports."""

    def __init__(self, blocks: Sequence[DataBlock], directory: DirectoryIndex) -> None:
        self._blocks = blocks
        self._directory = directory
        self._blocks_by_pointer: dict[int, list[DataBlock]] = defaultdict(list)
        for block in blocks:
            if block.pointers and block.payload:
                self._blocks_by_pointer[block.pointers[0]].append(block)

    def find_chains(self, first_block: DataBlock, session_id: str) -> Iterator[Chain]:
        """Yield the chains from `first_block` of `session_id` that cannot be extended."""
        root = _start_chain(first_block)
        chains = [root]
        for base in BASE_INDEXES:
            chains += self._extend_chain(root, base)
        for chain in reversed(chains):  # children before their parents
            self._compare_with_directory(chain, session_id)
        pending_chains = [root]
        while pending_chains:
            chain = pending_chains.pop()
            children = _select_children(chain.children)
            pending_chains += children
            if not children:
                yield chain

    def find_ending(self, last_block: DataBlock, base: int, beginnings: list[Chain]) -> Chain:
        """Return the longest chain with intact links that ends in `last_block`.

        `beginnings` are the same session's chains. If only a corrupt pointer separates the result
        from one of them, the two are joined, which restores the record that spans them.
        """
        blocks = [last_block]
        while blocks[-1].pointers and base + blocks[-1].pointers[0] < len(self._blocks):
            block = self._blocks[base + blocks[-1].pointers[0]]
            if not block.is_full or block in blocks or block.get_started_session_id():
                break  # `find_chains` has judged the chains that have a first block
            if _start_chain(block).with_block(blocks[-1]).link != Link.INTACT:
                break
            blocks.append(block)
        first_block = blocks.pop()
        joined_chains = (
            chain.with_block(first_block) for chain in beginnings if chain.block.is_full
        )
        intact_chains = (chain for chain in joined_chains if chain.link == Link.INTACT)
        chain = next(intact_chains, None) or _start_chain(first_block)
        while blocks:
            chain = chain.with_block(blocks.pop())
        return chain

    def _extend_chain(self, root: Chain, base: int) -> list[Chain]:
        """Create every extension of `root` that the pointers allow. Return them, shortest first."""
        chains = [root]
        for chain in chains:  # the list grows during the iteration
            successors = self._blocks_by_pointer.get(chain.block.index - base)
            if not (successors and chain.block.is_full):
                continue
            prefixes = chain.list_prefixes()
            expected_pointers = tuple(
                prefixes[-(1 << exponent)].block.index - base
                for exponent in range(count_pointers(len(prefixes)))
            )
            for block in successors:
                if block.pointers == expected_pointers and block.index >= base:
                    child = chain.with_block(block)
                    chain.children.append(child)
                    chains.append(child)
        return chains[1:]

    def _compare_with_directory(self, chain: Chain, session_id: str) -> None:
        chain.is_committed = self._directory.is_committed(chain.block, session_id, chain.size_bytes)
        chain.is_confirmed = chain.is_committed or any(
            child.is_confirmed for child in chain.children
        )
        owner = self._directory.find_owner(chain.block)
        has_other_owner = owner is not None and owner[0] != session_id
        chain.is_foreign = not chain.is_confirmed and (
            has_other_owner
            or any(child.is_foreign and child.link == Link.INTACT for child in chain.children)
        )


def _start_chain(block: DataBlock) -> Chain:
    last_event = block.records[-1].event_number if block.records else 0
    unfinished_line = block.payload.rpartition(b"\n")[2]
    return Chain(block, None, len(block.payload), block.records, last_event, unfinished_line)


def _select_children(children: list[Chain]) -> list[Chain]:
    """Return those of `children`, the extensions of one chain, that belong to its session.

    A block of another session can point to this chain's reused block, and by chance continue its
    last record. Copies of the true successor start alike, so if the candidates do not, only a
    directory can tell which is true.
    """
    candidates = [
        child
        for child in children
        if child.is_confirmed or not (child.link == Link.BROKEN or child.is_foreign)
    ]
    references = [child for child in candidates if child.is_confirmed] or candidates
    reference_openings = {_get_opening(child.block) for child in references}
    return [
        child
        for child in candidates
        if child.is_confirmed or _is_consistent(_get_opening(child.block), reference_openings)
    ]


def _get_opening(block: DataBlock) -> bytes:
    """Return the payload of `block` up to the end of the first record that starts in it."""
    if not block.records:
        return block.payload
    first_line = block.records[0].line
    return block.payload[: block.payload.index(first_line) + len(first_line)]


def _is_consistent(opening: bytes, other_openings: set[bytes]) -> bool:
    return all(opening.startswith(other) or other.startswith(opening) for other in other_openings)
