"""The exception for failures that the user can correct."""

from typing import Protocol


class Translatable(Protocol):
    """Text that can be produced in any supported language, such as an `i18n.message.Message`."""

    def translate(self, language: str) -> str: ...


class UserError(Exception):
    """A failure that the user can correct, with one line that gives the cause and the remedy.

    `message` is always English. `translatable` is None if the error was raised with plain text.
    """

    def __init__(self, message: str | Translatable) -> None:
        self.translatable: Translatable | None = None
        if not isinstance(message, str):
            self.translatable = message
            message = message.translate("en")
        self.message = message
        super().__init__(message)

    def translate(self, language: str) -> str:
        """Return the message in `language`, or in English if it is plain text."""
        if self.translatable is None:
            return self.message
        return self.translatable.translate(language)
