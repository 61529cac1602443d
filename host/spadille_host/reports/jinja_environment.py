"""The Jinja environment for self-contained HTML pages. It escapes everything a template prints."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from spadille.i18n.hand_text import format_signed_amount
from spadille_host.i18n.formatting import Cell, format_cell
from spadille_host.i18n.translator import REPORT_CATALOGS, get_translator

_REPORT_TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")


@cache
def get_environment(
    language: str,
    template_directory: Path | None = None,
    catalog_names: tuple[str, ...] = REPORT_CATALOGS,
) -> Environment:
    """Return an environment that searches `template_directory` before the reports' templates.

    Templates can use `language`, the function `t`, which translates a key of `catalog_names`, and
    the filters `signed` and `cell`.
    """

    def format_localized_cell(cell: Cell, show_plus: bool = False) -> str:
        return format_cell(cell, language, show_plus)

    search_path = [_REPORT_TEMPLATE_DIRECTORY]
    if template_directory:
        search_path.insert(0, template_directory)
    environment = Environment(
        loader=FileSystemLoader(search_path),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    translator = get_translator(language, catalog_names)
    template_globals: dict = {"language": language, "t": cache(translator.translate)}
    environment.globals.update(template_globals)
    environment.filters.update(signed=format_signed_amount, cell=format_localized_cell)
    return environment
