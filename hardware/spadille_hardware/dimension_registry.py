"""A record of each dimension and its source, from which dimensions.md is generated."""

from typing import NamedTuple

# The sources, as dimensions.md names them.
WAVESHARE = "Waveshare's wiki, Pico e-Paper 4.2 specification"
KICAD_PICO = "KiCad's footprint RaspberryPi_Pico_Common_THT"
CHERRY = "Cherry's developer page"
MX_MODELS = "Second hand: public keyboard models that cite Cherry's drawing"
MX_PART_NUMBERS = "Second hand: telcontar.net's MX part numbers"
OTHER_BUILDS = "Second hand: other projects' notes on this part"
ASSUMPTION = "Assumption"
DESIGN_CHOICE = "Design choice"


class DimensionRow(NamedTuple):
    """A row of dimensions.md. If `must_measure` is true, a builder measures it before printing."""

    description: str
    values: tuple[float, ...]
    source: str
    must_measure: bool


DIMENSION_ROWS: list[DimensionRow] = []


def register_values(
    description: str, source: str, *values: float, must_measure: bool = False
) -> tuple[float, ...]:
    """Append a row with `values` to DIMENSION_ROWS, and return `values`."""
    DIMENSION_ROWS.append(DimensionRow(description, values, source, must_measure))
    return values


def register_value(
    description: str, source: str, value: float, must_measure: bool = False
) -> float:
    """Append a row with the single `value` to DIMENSION_ROWS, and return `value`."""
    register_values(description, source, value, must_measure=must_measure)
    return value
