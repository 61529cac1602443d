"""The generator of dimensions.md, which lists each dimension with its source."""

from . import dimensions, layout
from .dimension_registry import DIMENSION_ROWS, DimensionRow

_PAGE_TEMPLATE = """\
# Dimensions

`python hardware/make.py drawings` writes this page from
[spadille_hardware/dimensions.py](spadille_hardware/dimensions.py): change the values there.
Lengths are in millimetres and angles in degrees. None was measured on a real part.

The case is {width:.0f} mm wide and {depth:.0f} mm deep. Without its feet, it is \
{front_height:.0f} mm high at the front and {rear_height:.0f} mm at the rear.

| Dimension | Value | Source | |
|---|---|---|---|
{rows}
"""


def render_dimensions_page() -> str:
    """Return the Markdown text of dimensions.md."""
    return _PAGE_TEMPLATE.format(
        width=dimensions.CASE_WIDTH,
        depth=layout.CASE_DEPTH,
        front_height=dimensions.FRONT_HEIGHT,
        rear_height=layout.REAR_HEIGHT,
        rows="\n".join(_format_row(row) for row in DIMENSION_ROWS),
    )


def _format_row(row: DimensionRow) -> str:
    values = ", ".join(f"{value:g}" for value in row.values)
    note = "**Measure first**" if row.must_measure else ""
    return f"| {row.description} | {values} | {row.source} | {note} |"
