"""The units in which results are recorded and ranked."""

from decimal import Decimal
from enum import StrEnum

type Score = int | Decimal  # Only imported results can have a fraction.


class Measure(StrEnum):
    """The unit of a score. The values appear in options, forms and stored files."""

    COUNTERS = "counters"  # What the players pay each other. Every game has these.
    POINTS = "points"  # The game's own points, in Skat and L'hombre.
    LIST = "list"  # The points plus the bonuses of the game's official score list.
