"""The ledger directory on the computer: storing, merging and selecting ledgers."""
