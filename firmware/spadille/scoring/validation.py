"""Validation of a hand's facts, and the errors that it raises."""

from spadille.scoring.facts import SEAT, YES_NO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from spadille.scoring.facts import AllowedValues, Facts, FactValue, Hand

# The `default` of a fact that a finished hand must have.
REQUIRED = object()


class InvalidValueError(ValueError):
    """Raised as `InvalidValueError(name, value, allowed)` for an invalid fact or setting.

    It has no `__init__`, to save a call: it is raised for every illegal answer to a question.
    """

    @property
    def name(self) -> str:
        """Return the name of the fact or setting."""
        return self.args[0]

    @property
    def value(self) -> FactValue:
        """Return the rejected value, or None if a required value is missing."""
        return self.args[1]

    @property
    def allowed(self) -> AllowedValues:
        """Return the allowed values, which are empty if the name itself is not allowed."""
        return self.args[2]


class IncompleteHandError(Exception):
    """Raised to stop validating an unfinished hand that lacks a fact on which the rest depend."""


def is_allowed_value(value: object, allowed: AllowedValues) -> bool:
    """Return whether `value` is in `allowed` with the same type: True is not 1, 2.0 is not 2."""
    value_type = type(value)
    if isinstance(allowed, range):
        return value_type is int and value in allowed
    return value in allowed and type(allowed[allowed.index(value)]) is value_type


class HandValidator:
    """The state of one validation pass, in which `Game.validate_hand` visits each relevant fact.

    Attributes:
        facts: The facts being validated.
        known_facts: The visited facts that are given or implied. None means known to be absent.
        missing_facts: The names of the visited facts that an unfinished hand still lacks.
        is_incomplete: Whether the pass stopped early with `IncompleteHandError`.
    """

    def __init__(
        self, facts: Facts, allowed_values: dict[str, AllowedValues], is_finished: bool
    ) -> None:
        self.facts: Hand = facts
        self.known_facts: Hand = {}
        self.missing_facts: list[str] = []
        self.is_incomplete = False
        self._allowed_values = allowed_values
        self._is_finished = is_finished

    def validate_fact(
        self, name: str, allowed: AllowedValues | None = None, default: object = REQUIRED
    ) -> Any:
        """Return the value of the fact `name`, or None if an unfinished hand still lacks it.

        Args:
            allowed: The values that are legal in this hand; by default, all that the game declares.
                If there is only one, a fact that is not optional takes it without being given.
            default: The value that a finished hand takes if the fact is missing. None makes the
                fact optional. A `YES_NO` fact defaults to False.

        Raises:
            InvalidValueError: The value is not in `allowed`, or a required value is missing.
        """
        if allowed is None:
            allowed = self._allowed_values[name]
        if name in self.facts:
            value = self.facts[name]
            is_omitted_optional = value is None and default is None
            if not is_omitted_optional and not is_allowed_value(value, allowed):
                raise InvalidValueError(name, value, allowed)
        elif len(allowed) == 1 and default is not None:
            value = allowed[0]
        elif not self._is_finished:
            self.missing_facts.append(name)
            return None
        elif default is not REQUIRED:
            value = default
        elif allowed is YES_NO:
            value = False
        else:
            raise InvalidValueError(name, None, allowed)
        self.known_facts[name] = value
        return value

    def require_fact(self, name: str, allowed: AllowedValues | None = None) -> Any:
        """Validate the fact `name`, and raise `IncompleteHandError` if it has no value yet."""
        value = self.validate_fact(name, allowed)
        if value is None:
            raise IncompleteHandError
        return value

    def get_other_seats(self, *excluded_seats: int | None) -> list[int]:
        """Return all seats except `excluded_seats`."""
        return [seat for seat in self._allowed_values[SEAT] if seat not in excluded_seats]

    def reject_unvisited_facts(self) -> None:
        """Raise `InvalidValueError` for a fact that is set but does not apply to this hand."""
        known_facts = self.known_facts
        for name, value in self.facts.items():
            if name in known_facts or value is None or value is False:
                continue
            if not name.startswith("_"):
                raise InvalidValueError(name, value, ())
