"""`SessionStore`: saves and opens sessions, with the checkpoint and the draft of the next hand."""

import os

from spadille.ledger.entry import KIND_MISDEAL
from spadille.ledger.ledger_file import LedgerFile, file_exists
from spadille.ledger.record_codec import encode_record_chunks, read_list_record
from spadille.storage.checkpoint import (
    build_checkpoint_key,
    decode_checkpoint,
    encode_checkpoint,
    get_checkpoint_session_id,
)
from spadille.storage.device_paths import (
    BLOCK_BYTES,
    CHECKPOINT_PATH,
    DRAFT_PATH,
    ERRNO_NO_SPACE,
    JOURNAL_SUFFIX,
    LEDGER_SUFFIX,
    ODD_DRAFT_PATH,
    RESERVED_BLOCKS,
    SESSIONS_DIRECTORY,
    WORK_DIRECTORY,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.session.session import Session


class SessionStore:
    """The session files under `root_directory`, which is "" on the device."""

    def __init__(self, root_directory: str) -> None:
        self.root_directory = root_directory
        self.free_blocks: int | None = None  # The result of the last count_free_blocks().
        self._cached_ledger: LedgerFile | None = None
        self._saved_checkpoint_key: list | None = None
        # Cached, because checking the file system at every key press costs battery.
        self._existing_directories: list[str] = []

    def get_ledger_path(self, session_id: str) -> str:
        return self.root_directory + SESSIONS_DIRECTORY + "/" + session_id + LEDGER_SUFFIX

    def get_ledger(self, session_id: str) -> LedgerFile:
        """Return the ledger of `session_id`, and complete an event that a power cut interrupted."""
        path = self.get_ledger_path(session_id)
        if self._cached_ledger is None or self._cached_ledger.path != path:
            self._cached_ledger = None
            journal_path = self.root_directory + WORK_DIRECTORY + "/" + session_id + JOURNAL_SUFFIX
            ledger = LedgerFile(path, journal_path)
            if file_exists(path):
                ledger.scan_existing_file()
                if file_exists(journal_path):
                    from spadille.ledger.journal import apply_journal  # Rarely needed.

                    apply_journal(ledger)
            self._cached_ledger = ledger
        return self._cached_ledger

    def open_session(self, session_id: str) -> Session:
        """Load a session from the checkpoint if that matches its ledger, else from the ledger."""
        self._cached_ledger = None
        self._saved_checkpoint_key = None
        ledger = self.get_ledger(session_id)
        checkpoint_key = build_checkpoint_key(session_id, ledger)
        session = decode_checkpoint(checkpoint_key, self._read_work_file(CHECKPOINT_PATH))
        if session:
            self._saved_checkpoint_key = checkpoint_key
            return session
        from spadille.session.rebuild import rebuild_session  # Rarely needed.

        return rebuild_session(session_id, ledger)

    def get_last_session_id(self) -> str | None:
        """Return the id of the session that was saved last, or None if that is unknown."""
        checkpoint = self.read_checkpoint()
        return get_checkpoint_session_id(checkpoint) if checkpoint else None

    def read_checkpoint(self) -> list:
        """Return the stored checkpoint, or [] if it is missing or corrupt."""
        return self._read_work_file(CHECKPOINT_PATH)

    def has_current_checkpoint(self) -> bool:
        """Return whether the checkpoint is known to match the open session's ledger."""
        return self._saved_checkpoint_key is not None

    def save_session(self, session: Session) -> None:
        """Append the unsaved records of `session` to its ledger, and update the checkpoint."""
        ledger = self.get_ledger(session.session_id)
        if session.unsaved_records:
            chunks = session.encode_unsaved_records()
            new_size = ledger.size + sum(map(len, chunks))
            needs_block = ledger.size == 0 or new_size // BLOCK_BYTES > ledger.size // BLOCK_BYTES
            # Ending a session must always be possible, so it may use the reserved blocks.
            if needs_block and not session.table.is_ended:
                self.require_free_space()
            self._ensure_directory(SESSIONS_DIRECTORY)
            ledger.append_chunks(chunks)
            session.unsaved_records = ()
        checkpoint_key = build_checkpoint_key(session.session_id, ledger)
        if checkpoint_key != self._saved_checkpoint_key:
            self._write_work_file(CHECKPOINT_PATH, encode_checkpoint(checkpoint_key, session))
            self._saved_checkpoint_key = checkpoint_key

    def save_draft(self, session: Session, labels: tuple[str, ...]) -> None:
        """Save `labels`, the answers given so far for the next hand of `session`."""
        hand_key = session.get_next_hand_key()
        draft = [hand_key, session.state.event_number, session.table.line_count, labels]
        self._write_work_file(_get_draft_path(session.table.hand_count), draft)

    def load_draft(self, session: Session) -> list[str]:
        """Return the saved answers for the next hand of `session`, or [] if none are valid."""
        draft = self.read_draft_file(session.table.hand_count)
        if not draft:
            return []
        hand_key, event_number, line_count, labels = draft
        # Allow one later event: the power can fail after it, before the draft is saved again.
        later_event_count = session.state.event_number - event_number
        if hand_key != session.get_next_hand_key() or not 0 <= later_event_count <= 1:
            return []
        last_entry = session.state.last_entry
        if last_entry and last_entry.kind == KIND_MISDEAL and last_entry.line_number > line_count:
            return []  # The later event was a misdeal, which cancelled the hand.
        return labels

    def read_draft_file(self, hand_count: int) -> list:
        """Return what `save_draft` last stored in the file for the hand after `hand_count`."""
        # Release 0.1.0 used DRAFT_PATH for every hand.
        return self._read_work_file(_get_draft_path(hand_count)) or self._read_work_file(DRAFT_PATH)

    def count_free_blocks(self) -> int:
        """Update and return `free_blocks`. This is slow, because littlefs traverses every file."""
        total_blocks, free_blocks = os.statvfs(self.root_directory + "/")[2:4]
        if free_blocks > total_blocks:  # littlefs can report this when it is full.
            free_blocks = 0
        self.free_blocks = free_blocks
        return free_blocks

    def require_free_space(self, reserved_blocks: int = RESERVED_BLOCKS) -> None:
        """Raise OSError if at most `reserved_blocks` are free."""
        if self.count_free_blocks() <= reserved_blocks:
            raise OSError(ERRNO_NO_SPACE)

    def _read_work_file(self, path: str) -> list:
        """Return the list that `_write_work_file` stored, or [] if it is missing or corrupt."""
        try:
            with open(self.root_directory + path, "rb") as file:
                return read_list_record(file)
        except OSError:
            return []

    def _write_work_file(self, path: str, items: list) -> None:
        """Store `items` as JSON in a single record, which gives the file a checksum."""
        chunks = encode_record_chunks(0, b"work", items)
        self._ensure_directory(WORK_DIRECTORY)
        with open(self.root_directory + path, "wb") as file:
            for chunk in chunks:
                file.write(chunk)

    def _ensure_directory(self, directory: str) -> None:
        if directory not in self._existing_directories:
            if not file_exists(self.root_directory + directory):
                os.mkdir(self.root_directory + directory)
            self._existing_directories.append(directory)


def _get_draft_path(hand_count: int) -> str:
    return ODD_DRAFT_PATH if hand_count % 2 else DRAFT_PATH
