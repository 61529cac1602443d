"""Tables as aligned plain text, for the terminal."""

from collections.abc import Iterable, Sequence
from decimal import Decimal


def format_text_table(rows: Iterable[Sequence[object]], alignments: str | None = None) -> list[str]:
    """Return one line for each of `rows`, with two spaces between the columns.

    `alignments` has "<" (left) or ">" (right) for each column. By default, a column is aligned
    right if it contains a number.
    """
    columns = list(zip(*rows, strict=True))
    if alignments is None:
        alignments = "".join(map(_detect_alignment, columns))
    padded_columns = map(_pad_column, columns, alignments, strict=True)
    return ["  ".join(cells).rstrip() for cells in zip(*padded_columns, strict=True)]


def _detect_alignment(cells: Sequence[object]) -> str:
    cell_types = set(map(type, cells))
    has_numbers = any(issubclass(cell_type, int | Decimal) for cell_type in cell_types)
    return ">" if has_numbers else "<"


def _pad_column(cells: Sequence[object], alignment: str) -> list[str]:
    # A cell that occurs in many rows is formatted once. The key is its identity, since 1.0 == 1.
    distinct_cells = dict(zip(map(id, cells), cells, strict=True))
    texts = {cell_id: sanitize_text(cell) for cell_id, cell in distinct_cells.items()}
    width = max(map(len, texts.values()))
    padded_texts = {cell_id: f"{text:{alignment}{width}}" for cell_id, text in texts.items()}
    return [padded_texts[id(cell)] for cell in cells]


def sanitize_text(value: object) -> str:
    """Convert `value` to text with "?" for unprintable characters, such as terminal escapes."""
    if value is None:
        return ""
    text = str(value)
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else "?" for character in text)
