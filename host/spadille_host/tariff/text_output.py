"""The output of `spadille games` and `spadille tariff`, as lines of text."""

from collections.abc import Iterable, Sequence

from spadille.scoring.facts import SEAT, YES_NO
from spadille.scoring.rules import AMOUNTS, Setting
from spadille_host.config import Config
from spadille_host.config.examples import EXAMPLE_PATHS
from spadille_host.config.loader import include_example
from spadille_host.i18n.game_index import list_game_names
from spadille_host.i18n.translator import get_translator
from spadille_host.input_matching import describe_allowed_values, describe_value
from spadille_host.tariff.model import CardRow, TariffCard
from spadille_host.text_table import format_text_table


def format_game_list(config: Config, language: str) -> list[str]:
    """List the built-in games, the custom games of `config`, and the remaining examples."""

    def format_games(heading: str, game_names: Iterable[str]) -> list[str]:
        rows = []
        for game_name in game_names:
            game = include_example(config, game_name).load_game(game_name)
            title = get_translator(language, game=game).translate("title")
            rows.append((game.name, title, f"{game.seat_count} players"))
        return _format_section(heading, rows, "<<<")

    custom_games = config.get_custom_games()
    example_names = [name for name in EXAMPLE_PATHS if name not in custom_games]
    lines = [
        *format_games("Built in", list_game_names()),
        *format_games("The table's own", custom_games),
        *format_games("Examples, for `spadille config add`", example_names),
    ]
    if "ligeud" in example_names:
        lines.append("Ligeud's contracts and prices are the table's to fill in.")
    return lines[1:]  # without the blank line before the first section


def format_game_details(card: TariffCard) -> list[str]:
    """List a game's facts and settings by the names that `spadille score` and the file use."""
    game = card.game
    fact_rows = []
    for name, allowed_values in game.facts:
        if allowed_values is SEAT:
            fact_rows.append((name, f"a seat, 0 to {game.seat_count - 1}"))
        else:
            fact_rows.append((name, describe_allowed_values(allowed_values)))

    def format_settings(
        heading: str, settings: Sequence[Setting], card_rows: list[CardRow]
    ) -> list[str]:
        rows = [
            (
                setting.name,
                describe_value(card.rules[setting.name]),
                _get_dagger(card_row),
                card_row.label + _format_choices(setting),
            )
            for setting, card_row in zip(settings, card_rows, strict=True)
        ]
        return _format_section(heading, rows, "<><<")

    direction = "clockwise" if game.is_clockwise else "counter-clockwise"
    return [
        f"{card.title}: {game.seat_count} players, {direction}",
        *_format_section("Facts", fact_rows, "<<"),
        *format_settings("Tariff", game.tariff, card.tariff_rows),
        *format_settings("House rules", game.house_rules, card.house_rule_rows),
        *_format_notes(card),
    ]


def format_payouts(card: TariffCard) -> list[str]:
    """List what each contract wins and loses, followed by the tariff and the house rules."""
    translate = card.translator.translate
    headings = (translate("payout.heading"), *card.payout_columns, "")
    alignments = "<" + ">" * len(card.payout_columns) + "<"
    return [
        f"{card.title}: {translate('payout.title')}",
        "",
        *format_text_table([headings, *_flatten_rows(card.payout_rows)], alignments),
        *_format_section(translate("card.tariff"), _flatten_rows(card.tariff_rows), "<><"),
        *_format_section(
            translate("payout.house-rules"), _flatten_rows(card.house_rule_rows), "<><"
        ),
        *_format_notes(card),
    ]


def _format_section(heading: str, rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """Return a blank line, `heading` and an indented table, or nothing if `rows` is empty."""
    if not rows:
        return []
    return ["", heading, *("  " + line for line in format_text_table(rows, alignments))]


def _flatten_rows(rows: list[CardRow]) -> list[tuple[str, ...]]:
    return [(row.label, *row.values, _get_dagger(row)) for row in rows]


def _get_dagger(row: CardRow) -> str:
    return "†" if row.is_house_value else ""


def _format_choices(setting: Setting) -> str:
    """Return the allowed values in parentheses, unless they are ordinary amounts or yes and no."""
    if setting.allowed is AMOUNTS or setting.allowed is YES_NO:
        return ""
    return f" ({describe_allowed_values(setting.allowed)})"


def _format_notes(card: TariffCard) -> list[str]:
    return ["", *card.notes] if card.notes else []
