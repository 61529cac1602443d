"""Messages that are created before the reader's language is known, and translated later."""

from spadille_host.i18n.formatting import Cell, format_cell
from spadille_host.i18n.translator import CLUB_CATALOGS, get_translator

type MessageArgument = Cell | Message


class Message:
    """A key of the club, errors, season, reports or common catalog, with its arguments."""

    __slots__ = ("arguments", "key")

    def __init__(self, key: str, *arguments: MessageArgument) -> None:
        self.key = key
        self.arguments = arguments

    def translate(self, language: str) -> str:
        arguments = [format_argument(argument, language) for argument in self.arguments]
        return get_translator(language, CLUB_CATALOGS).translate(self.key, *arguments)


def format_argument(argument: MessageArgument, language: str) -> str | int:
    """Format `argument` for `language`. An integer stays one, so that it can select a plural."""
    if isinstance(argument, Message):
        return argument.translate(language)
    if isinstance(argument, int):
        return argument
    return format_cell(argument, language)
