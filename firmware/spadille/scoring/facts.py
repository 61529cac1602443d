"""Types and constants for facts, the named values that describe one hand.

An example is `{"declarer": 0, "contract": "solo", "result": "won"}`. A fact whose name starts with
"_" is transient: a game uses it while the hand is being entered, and it is not validated or stored.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypeVar

    FactValue = str | int | bool | None
    Facts = dict[str, FactValue]
    # Facts as read by the game that declares them. The type of a value depends on the fact's
    # name, so it is enforced by `Game.validate_hand` rather than by the type checker.
    Hand = dict[str, Any]
    # The state that a game passes from one hand to the next, such as the pool. Stored as JSON.
    Carry = dict[str, Any]
    AllowedValues = Sequence[Any]

    Key = TypeVar("Key")
    Value = TypeVar("Value")

# In `Game.facts`, marks a fact whose value is a seat number.
SEAT = "seat"
# The allowed values of a boolean fact.
YES_NO = (False, True)
# The allowed values of a fact that must be absent, such as the partner in a solo.
NOBODY = (None,)

SUITS = ("clubs", "spades", "hearts", "diamonds")
RED_SUITS = ("hearts", "diamonds")
SUIT_SYMBOLS = {"clubs": "♣", "spades": "♠", "hearts": "♥", "diamonds": "♦"}


# MicroPython has no syntax for type parameters.
def merge_dicts(base: dict[Key, Value], overrides: dict[Key, Value]) -> dict[Key, Value]:  # noqa: UP047
    """Return a copy of `base` updated with `overrides`."""
    merged = base.copy()
    merged.update(overrides)
    return merged
