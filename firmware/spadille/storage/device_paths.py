"""Paths and limits of the device's file system. The host uses them too."""

CONFIG_PATH = "/config.json"  # Sent by the host.
SETTINGS_PATH = "/settings.json"  # Entered on the device's keys.
CRASH_LOG_PATH = "/crash.log"
SESSIONS_DIRECTORY = "/sessions"
WORK_DIRECTORY = "/work"
CHECKPOINT_PATH = "/work/checkpoint"
# Hands use these two in turn, so that the previous hand's answers can be restored.
DRAFT_PATH = "/work/draft"
ODD_DRAFT_PATH = "/work/draft-odd"
PREVIEW_PATH = "/work/preview"  # The records of a tariff change that is not yet confirmed.
LEDGER_SUFFIX = ".ledger"
JOURNAL_SUFFIX = ".journal"

BLOCK_BYTES = 4096
# Ledgers may not use these blocks, because littlefs needs free blocks for any change at all.
RESERVED_BLOCKS = 4
UNDO_RESERVED_BLOCKS = 2  # Undo may use the other two. These are left for ending the session.
MAX_SETTINGS_FILE_BYTES = 12 * 1024  # Applies to CONFIG_PATH and SETTINGS_PATH.

ERRNO_NO_SUCH_FILE = 2
ERRNO_NO_SPACE = 28
