"""The table card: one printable page of instructions, for players who do not read the manual."""

import base64
import tomllib
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader

from spadille.i18n.translator import LANGUAGES

PACKAGE_DIRECTORY = Path(__file__).parent
# Each name identifies a screenshot, and a title and caption in table_card.toml.
STEP_NAMES = ("question", "standings", "undo", "payouts", "menu", "result")


class CardStep(NamedTuple):
    title: str
    caption: str
    png_base64: str


def render_table_card(language: str, screenshots: dict[str, bytes]) -> str:
    """Return the card in `language` as HTML, with the PNG images in `screenshots` embedded."""
    catalog = tomllib.loads((PACKAGE_DIRECTORY / "table_card.toml").read_text(encoding="utf-8"))
    language_index = LANGUAGES.index(language)
    messages = {key: translations[language_index] for key, translations in catalog.items()}
    steps = [
        CardStep(
            title=messages[f"{name}-title"],
            caption=messages[name],
            png_base64=base64.b64encode(screenshots[name]).decode(),
        )
        for name in STEP_NAMES
    ]
    environment = Environment(
        loader=FileSystemLoader(PACKAGE_DIRECTORY), autoescape=True, keep_trailing_newline=True
    )
    template = environment.get_template("table_card.html")
    return template.render(language=language, messages=messages, steps=steps)
