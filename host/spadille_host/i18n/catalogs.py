"""Loading of the TOML message files of the host and of the firmware."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import spadille
from spadille.i18n.translator import LANGUAGES, SOFT_HYPHEN

FIRMWARE_MESSAGE_DIRECTORY = Path(spadille.__file__).parent / "i18n" / "messages"
HOST_MESSAGE_DIRECTORY = Path(__file__).with_name("messages")

# For each message key, one template per language, in the order of LANGUAGES.
type Messages = dict[str, list[str]]


@cache
def read_message_file(catalog_name: str) -> dict[str, Any]:
    """Parse the host's or the firmware's file `catalog_name`, such as "season" or "games/skat"."""
    path = HOST_MESSAGE_DIRECTORY / f"{catalog_name}.toml"
    if not path.exists():
        path = FIRMWARE_MESSAGE_DIRECTORY / f"{catalog_name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def load_messages(catalog_name: str) -> Messages:
    """Return the messages of `catalog_name`, including those of the file that it extends."""
    entries = read_message_file(catalog_name)
    messages = {key: value for key, value in entries.items() if isinstance(value, list)}
    if "extends" in entries:
        return load_messages(f"games/{entries['extends']}") | messages
    return messages


def select_templates(messages: Messages, language: str) -> dict[str, str]:
    """Return the templates of `messages` in `language`, with each "~" as a soft hyphen."""
    language_index = LANGUAGES.index(language)
    return {
        key: templates[language_index].replace("~", SOFT_HYPHEN)
        for key, templates in messages.items()
    }
