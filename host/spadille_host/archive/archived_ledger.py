"""The sessions of a ledger directory, each read from all of its files by the rule for copies."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from spadille_host.archive.branches import StoredBranch, merge_copies, resolve_copies
from spadille_host.archive.ledger_index import MAX_CACHED_FILES, LedgerFileInfo, get_valid_id
from spadille_host.archive.ledger_merge import LedgerCopy
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.record_validation import INVALID_CONTENT_ERRORS

# A session and its stored branches: the id and the files of each, the root session first.
type _Family = tuple[tuple[str, tuple[LedgerFileInfo, ...]], ...]


@dataclass(frozen=True)
class ArchivedLedger:
    """The ledger of one session, merged from its files. It is an `evening.LedgerSource`.

    A session that forked and its branches are a family, and differ only in `stem` and content.
    """

    stem: str  # the session id, or the file's stem if that is unknown
    root_id: str
    stored_ids: tuple[str, ...]  # the ids in the family that have files
    current_ids: tuple[str, ...]  # the `stem` of each ledger in the family
    paths: tuple[Path, ...]
    version: str  # changes whenever a file in `paths` does
    notices: tuple[Message, ...] = field(default=(), compare=False)
    merged_data: bytes | None = field(default=None, compare=False, repr=False)  # None for one file
    is_invalid: bool = False  # whether invalid content prevents merging the files

    @property
    def name(self) -> str:
        return self.paths[0].name

    def has_any_file(self, stems: set[str]) -> bool:
        return any(path.stem in stems for path in self.paths)

    def read_bytes(self) -> bytes:
        """Return the ledger with LF line endings and no byte order mark, as a device needs it."""
        if self.is_invalid:
            raise UserError(Message("report.unknown-record", str(self)))
        if self.merged_data is None:
            return LedgerCopy(self.paths[0].read_bytes()).data
        return self.merged_data

    def __str__(self) -> str:
        return str(self.paths[0])


def resolve_ledgers(files_by_session: dict[str, list[LedgerFileInfo]]) -> list[ArchivedLedger]:
    """Return a ledger for each session and each branch in `files_by_session`, sorted by id."""
    families: dict[str, list[str]] = defaultdict(list)
    for session_id in sorted(files_by_session):
        families[_find_root_id(session_id, files_by_session)].append(session_id)
    ledgers: list[ArchivedLedger] = []
    for root_id, session_ids in families.items():
        session_ids.sort(key=lambda session_id: session_id != root_id)
        family = tuple((key, tuple(files_by_session[key])) for key in session_ids)
        ledgers += _resolve_family(family)
    return sorted(ledgers, key=lambda ledger: ledger.stem)


def _get_parent_id(files: list[LedgerFileInfo] | tuple[LedgerFileInfo, ...]) -> str:
    return max(file.parent_id for file in files)


def _find_root_id(session_id: str, files_by_session: dict[str, list[LedgerFileInfo]]) -> str:
    """Return the oldest ancestor of `session_id` that has a file. A cycle has no such ancestor."""
    lineage = [session_id]
    while (parent_id := _get_parent_id(files_by_session[lineage[-1]])) in files_by_session:
        if parent_id in lineage:
            return session_id
        lineage.append(parent_id)
    return lineage[-1]


@lru_cache(maxsize=MAX_CACHED_FILES)
def _resolve_family(family: _Family) -> list[ArchivedLedger]:
    """Return the ledgers of `family`. The cache serves the club's page, which often reloads."""
    root_key, root_files = family[0]
    root_id = get_valid_id(root_key) or root_files[0].path.stem
    files = [file for _, session_files in family for file in session_files]
    paths = tuple(file.path for file in files)
    version = ",".join(file.version for file in files)
    if len(files) == 1:
        return [ArchivedLedger(root_id, root_id, (root_id,), (root_id,), paths, version)]

    copies_by_id: dict[str, list[LedgerCopy]] = defaultdict(list)
    read_notices: list[Message] = []
    for key, session_files in family:
        for file in session_files:
            try:
                copy = LedgerCopy(file.path.read_bytes())
            except OSError:
                read_notices.append(Message("notice.unreadable", file.path.name))
            else:
                copies_by_id[root_id if key == root_key else key].append(copy)
    parent_ids = {key: _get_parent_id(session_files) for key, session_files in family[1:]}
    copies_by_id[root_id].append(LedgerCopy(b""))  # in case no file of the root can be read
    try:
        results = list(_resolve_session(root_id, copies_by_id, parent_ids))
    except INVALID_CONTENT_ERRORS:
        return [ArchivedLedger(root_id, root_id, (), (), paths, version, is_invalid=True)]
    current_ids = tuple(session_id for session_id, _, _ in results)
    root = ArchivedLedger(root_id, root_id, (root_id, *parent_ids), current_ids, paths, version)
    return [
        replace(root, stem=session_id, notices=(*read_notices, *notices), merged_data=data)
        for session_id, data, notices in results
    ]


def _resolve_session(
    session_id: str, copies_by_id: dict[str, list[LedgerCopy]], parent_ids: dict[str, str]
) -> Iterator[tuple[str, bytes, list[Message]]]:
    """Yield the id, data and notices of the session `session_id` and of each of its branches."""
    child_ids = [key for key in copies_by_id if parent_ids.get(key) == session_id]
    stored_branches: list[StoredBranch] = []
    for child_id in child_ids:
        copy, *other_variants = merge_copies(copies_by_id[child_id])
        fork_event = copy.start_record.get("fork")
        if isinstance(fork_event, int):
            is_leaf = not other_variants and child_id not in parent_ids.values()
            stored_branches.append(StoredBranch(child_id, fork_event, copy, is_leaf))

    resolution = resolve_copies(session_id, copies_by_id[session_id], stored_branches)
    yield session_id, resolution.main_copy.data, resolution.notices
    for branch_id, copy in resolution.branch_copies:
        copies_by_id[branch_id].append(copy)
        child_ids.append(branch_id)
    for child_id in dict.fromkeys(child_ids):
        if child_id not in resolution.superseded_ids:
            yield from _resolve_session(child_id, copies_by_id, parent_ids)
