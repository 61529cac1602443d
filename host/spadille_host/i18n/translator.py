"""The factory for translators, and the detection of the system's language."""

import locale
from functools import cache
from typing import TYPE_CHECKING

from spadille.i18n.translator import Translator
from spadille_host.i18n.catalogs import load_messages, select_templates

if TYPE_CHECKING:
    from spadille.scoring.game import Game

REPORT_CATALOGS = ("reports",)
SEASON_CATALOGS = ("season", *REPORT_CATALOGS)
CLUB_CATALOGS = ("club", "errors", *SEASON_CATALOGS)

# Windows spells out the language of a locale.
_LANGUAGES_BY_LOCALE = {"da": "da", "danish": "da", "de": "de", "german": "de"}


class _HostTranslator(Translator):
    def translate(self, message_key: str, *arguments: str | int) -> str:
        """Translate `message_key`, omitting a full stop after an argument such as "2 kr."."""
        text = super().translate(message_key, *arguments)
        for argument in arguments:
            if isinstance(argument, str) and argument.endswith("."):
                text = text.replace(f"{argument}.", argument)
        return text


def get_translator(
    language: str, catalog_names: tuple[str, ...] = (), *, game: Game | None = None
) -> Translator:
    """Return a translator that searches `game`'s messages, `catalog_names`, and then "common".

    With a `game`, the message key "title" gives the game's name in `language`.
    """
    catalog_names = (*catalog_names, "common")
    if game is None:
        return _HostTranslator([], _load_templates(language, catalog_names))
    game_catalog_name = "table-game" if game.definition else f"games/{game.name}"
    templates = _load_templates(language, (game_catalog_name, *catalog_names))
    if game.messages:
        return _HostTranslator([], templates | game.messages)
    return _HostTranslator([], templates)


@cache
def _load_templates(language: str, catalog_names: tuple[str, ...]) -> dict[str, str]:
    """Merge the templates of `catalog_names`. An earlier catalog overrides a later one."""
    templates: dict[str, str] = {}
    for catalog_name in reversed(catalog_names):
        templates |= select_templates(load_messages(catalog_name), language)
    return templates


def get_system_language() -> str:
    """Return the language of the system's locale, or "en" if it is not supported."""
    locale_language = locale.setlocale(locale.LC_CTYPE).partition("_")[0].lower()
    return _LANGUAGES_BY_LOCALE.get(locale_language, "en")
