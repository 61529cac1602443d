"""Scoring of a hand from user input, with a plain explanation of any invalid fact or option."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from spadille.scoring.game import Game
from spadille.scoring.price import Outcome
from spadille.scoring.validation import InvalidValueError
from spadille.session.hand_transfers import list_hand_transfers
from spadille.session.payments import Transfer
from spadille_host.errors import UserError
from spadille_host.input_matching import describe_allowed_values, describe_value, format_suggestion

if TYPE_CHECKING:
    from spadille.scoring.facts import Facts
    from spadille.scoring.rules import Options, Rules

_MAX_POOL = 10**9


class ScoredHand(NamedTuple):
    facts: Facts  # including the defaults of the facts that were not given
    outcome: Outcome
    transfers: list[Transfer]  # between seats and the pool


def resolve_rules(game: Game, options: Options) -> Rules:
    """Return the rules of `game` with `options` applied. Raise UserError for an invalid option."""
    try:
        return game.resolve_rules(options)
    except InvalidValueError as error:
        if not error.allowed:
            option_names = [setting.name for setting in game.get_settings()]
            raise _build_unknown_name_error(game, "option", error.name, option_names) from None
        raise UserError(
            f"The option {error.name} cannot be {describe_value(error.value)}: "
            f"give {describe_allowed_values(error.allowed)}."
        ) from None


def score_hand(game: Game, facts: Facts, options: Options, pool: object) -> ScoredHand:
    """Validate and score `facts`. `pool` is the number of counters in the pool before the deal."""
    rules = resolve_rules(game, options)
    for name in facts:
        if name not in game.fact_names:
            raise _build_unknown_name_error(game, "fact", name, game.fact_names)
    if type(pool) is not int or abs(pool) > _MAX_POOL:
        raise UserError(f"The pool must be a whole number of counters, at most {_MAX_POOL:,}.")
    try:
        hand = game.complete_hand(facts, rules)
        outcome = game.settle_hand(hand, rules, {"pool": pool})
    except InvalidValueError as error:
        raise UserError(_explain_invalid_fact(error)) from None
    transfers = list_hand_transfers(game, hand, outcome.payments, outcome.reasons)
    return ScoredHand(hand, outcome, transfers)


def _build_unknown_name_error(
    game: Game, category: str, name: str, valid_names: Sequence[str]
) -> UserError:
    suggestion = format_suggestion(name, valid_names)
    return UserError(f"{game.name} has no {category} {describe_value(name)}. {suggestion}")


def _explain_invalid_fact(error: InvalidValueError) -> str:
    if not error.allowed or tuple(error.allowed) == (None,):
        return f"This hand has no {error.name}: leave it out."
    advice = f"give {describe_allowed_values(error.allowed)}."
    if error.value is None:
        return f"This hand needs {error.name}: {advice}"
    return f"In this hand {error.name} cannot be {describe_value(error.value)}: {advice}"
