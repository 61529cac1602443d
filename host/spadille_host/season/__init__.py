"""A club's season: the ranking of its players over a directory of ledgers and imported results.

`SeasonRepository` loads the sessions, `SeasonFilter` selects among them, and `SeasonReport` ranks
the players and builds the tables. Nothing in this package prints or prompts.
"""
