"""The ledger: a session's append-only file of records. See docs/ledger-format.md."""
