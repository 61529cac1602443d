"""A game's payout table, calculated by scoring its sample hands."""

from collections import namedtuple

from spadille.scoring.facts import merge_dicts
from spadille.scoring.game import Deal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    from spadille.scoring.game import Game
    from spadille.scoring.payout_samples import SampleRow
    from spadille.scoring.rules import Rules

    class PayoutRow(NamedTuple):
        """The declarer's whole payment for a win and for a loss. None is an empty cell."""

        phrase: str
        price: int | None  # the win without pool, stakes and draws, if the deal has any of those
        won_amount: int | None
        lost_amount: int | None
        has_house_value: bool  # whether an amount includes a tariff entry that no source gives

else:
    PayoutRow = namedtuple(
        "PayoutRow", ("phrase", "price", "won_amount", "lost_amount", "has_house_value")
    )


def build_payout_table(game: Game, rules: Rules, sit_out_count: int = 0) -> list[PayoutRow]:
    """Return the payout table of `game` under `rules`, for a hand with an empty carry."""
    return build_payout_rows(Deal(game, rules, {}, 0, sit_out_count), game.get_sample_rows(rules))


def has_pool_payments(deal: Deal) -> bool:
    """Return whether a pool, a stake or a draw adds to the price of a hand in `deal`."""
    has_stakes = any(deal.rules[name] for name in deal.game.pool_settings)
    return has_stakes or bool(deal.carry.get("pool"))


def build_payout_rows(deal: Deal, samples: list[SampleRow]) -> list[PayoutRow]:
    """Return what each of `samples` pays in `deal`, with its carry as it stands."""
    game = deal.game
    rules = deal.rules
    house_value_names = [setting.name for setting in game.tariff if setting.is_house_value]
    known_facts = game.get_known_facts(deal)
    is_price_separate = has_pool_payments(deal)
    price_rules = merge_dicts(rules, dict.fromkeys(game.pool_settings, 0))
    price_carry = merge_dicts(deal.carry, {"pool": 0})
    rows = []
    for sample in samples:
        price = None
        amounts = []
        has_house_value = False
        for facts in (sample.won_hand, sample.lost_hand):
            if not facts:
                amounts.append(None)
                continue
            hand = game.complete_hand(merge_dicts(known_facts, facts), rules)
            outcome = game.settle_hand(hand, rules, deal.carry)
            amounts.append(outcome.payments[0])
            if is_price_separate and facts is sample.won_hand:
                price = game.settle_hand(hand, price_rules, price_carry).payments[0]
            if house_value_names and not has_house_value:
                names = [reason.split(":")[0] for reason in outcome.reasons]
                has_house_value = any(name in house_value_names for name in names)
        won_amount, lost_amount = amounts
        rows.append(PayoutRow(sample.phrase, price, won_amount, lost_amount, has_house_value))
    return rows
