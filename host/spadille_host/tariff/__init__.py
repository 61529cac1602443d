"""A game's tariff, house rules and payout table, as terminal text or as a printable HTML card."""
