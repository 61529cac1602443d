"""A game's rules as text, for the device's help screens and the printed tariff card."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.i18n.translator import Translator
    from spadille.scoring.game import Deal
    from spadille.scoring.rules import Setting, SettingValue


def format_card_ranking(translator: Translator, ranking: str) -> str:
    """Replace A, K, Q and J in the space-separated `ranking` with the language's own letters."""
    letters = dict(zip("AKQJ", translator.translate("card-letters").split()))
    return " ".join([card[:-1] + letters.get(card[-1], card[-1]) for card in ranking.split()])


def format_setting_value(translator: Translator, setting: Setting, value: SettingValue) -> str:
    if isinstance(value, bool):
        return translator.translate("yes" if value else "no")
    if isinstance(value, str):
        specific_key = "setting.%s.%s" % (setting.name, value)
        if translator.find_template(specific_key):
            return translator.translate(specific_key)
        return translator.translate(value)
    return str(value)


def format_setting(translator: Translator, setting: Setting, value: SettingValue) -> str:
    """Format `setting` as in "Jan adds: 2". A dagger marks a default that no source gives."""
    label = translator.translate("setting." + setting.name)
    dagger = "†" if setting.is_house_value else ""
    return "%s: %s%s" % (label, format_setting_value(translator, setting, value), dagger)


def format_bid_order(translator: Translator, deal: Deal) -> str:
    """List the bids of `deal` from the lowest to the highest. "=" joins bids of equal rank."""
    ladder = deal.game.build_auction(deal).ladder
    # The index keeps equal ranks in ladder order, since MicroPython's sort is not stable.
    sorted_bids = sorted([(bid.rank, index, bid.name) for index, bid in enumerate(ladder)])
    text = ""
    previous_rank = None
    for rank, _, bid_name in sorted_bids:
        if previous_rank is not None:
            text += " = " if rank == previous_rank else ", "
        text += translator.translate_phrase("bid." + bid_name)
        previous_rank = rank
    return text
