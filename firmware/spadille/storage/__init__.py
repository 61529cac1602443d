"""The device's files: ledgers, checkpoint, draft, settings and configuration."""
