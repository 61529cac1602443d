"""The translated content of a tariff card: a game's payout table, settings and notes."""

from functools import cached_property
from typing import NamedTuple

from spadille.i18n.hand_text import format_money, format_signed_amount
from spadille.i18n.rule_text import format_bid_order, format_setting_value
from spadille.scoring.game import Deal
from spadille.scoring.payout_table import PayoutRow, build_payout_table, has_pool_payments
from spadille.scoring.rules import Setting
from spadille_host.config import Config
from spadille_host.config.loader import include_example
from spadille_host.i18n.translator import get_translator


class CardRow(NamedTuple):
    label: str
    values: tuple[str, ...]  # one for each of `payout_columns`, or the value of a setting
    # Shown as a dagger: no published source gives the value, or the configuration changes it.
    is_house_value: bool


class TariffCard:
    """The game `game_name` as it is played under `config`, in one language."""

    def __init__(self, config: Config, game_name: str, language: str) -> None:
        config = include_example(config, game_name)
        self.game = config.load_game(game_name)
        self.rules = config.resolve_rules(game_name)
        self.language = language
        self.translator = get_translator(language, ("tariff",), game=self.game)
        self.title = self.translator.translate("title")
        self._has_price_column = has_pool_payments(Deal(self.game, self.rules, {}, 0))
        column_names = ("price", "won", "lost") if self._has_price_column else ("won", "lost")
        self.payout_columns = [self.translator.translate("payout." + name) for name in column_names]
        self.payout_rows = self._build_payout_rows()
        self.tariff_rows = [self._build_setting_row(setting) for setting in self.game.tariff]
        self.house_rule_rows = [self._build_setting_row(rule) for rule in self.game.house_rules]
        self._money_settings = config.get_money_settings()

    def _build_payout_rows(self) -> list[CardRow]:
        default_payouts = build_payout_table(self.game, self.game.resolve_rules())
        return [
            CardRow(
                label=self.translator.translate_phrase(payout.phrase),
                values=self._format_amounts(payout),
                is_house_value=payout.has_house_value or payout not in default_payouts,
            )
            for payout in build_payout_table(self.game, self.rules)
        ]

    def _format_amounts(self, payout: PayoutRow) -> tuple[str, ...]:
        amounts = [payout.won_amount, payout.lost_amount]
        if self._has_price_column:
            amounts.insert(0, payout.price)
        return tuple(map(_format_payout, amounts))

    def _build_setting_row(self, setting: Setting) -> CardRow:
        value = self.rules[setting.name]
        is_changed_price = setting in self.game.tariff and value != setting.default
        return CardRow(
            label=self.translator.translate("setting." + setting.name),
            values=(format_setting_value(self.translator, setting, value),),
            is_house_value=setting.is_house_value or is_changed_price,
        )

    @cached_property
    def bid_order(self) -> str:
        return format_bid_order(self.translator, Deal(self.game, self.rules, {}, 0))

    @cached_property
    def notes(self) -> list[str]:
        """The footnotes: price, table size, value of a counter, dagger and source."""
        translate = self.translator.translate
        notes = [translate("payout.price-note")] if self._has_price_column else []
        payouts_with_extra_player = build_payout_table(self.game, self.rules, sit_out_count=1)
        if payouts_with_extra_player != build_payout_table(self.game, self.rules):
            notes.append(translate("card.seats", self.game.seat_count))
        if counter_value := self._money_settings.counter_value:
            amount = format_money(
                self.translator, counter_value, self._money_settings, step=counter_value
            )
            notes.append(translate("card.worth", amount))
        all_rows = self.payout_rows + self.tariff_rows + self.house_rule_rows
        if any(row.is_house_value for row in all_rows):
            notes.append(translate("payout.house"))
        if self.game.definition and (source := self.game.definition.get("source")):
            notes.append(translate("card.source", source))
        return notes


def _format_payout(amount: int | None) -> str:
    return "" if amount is None else format_signed_amount(amount)
