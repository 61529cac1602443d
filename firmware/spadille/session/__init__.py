"""The state of a session: players, dealer, totals, corrections, undo and settlement."""
