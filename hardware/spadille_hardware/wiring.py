"""The wiring diagram, drawn from the pin assignments in the firmware.

Coordinates are in schemdraw's units. The origin is on the Pico's centre line, level with pin 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

from schemdraw import Drawing, elements

from spadille.board.board_specs import KEY_PINS, PANEL_PINS

from . import pinout

type GpioAssignments = Sequence[tuple[str, int]]  # pairs of a signal name and its GPIO number

ROW_HEIGHT = 0.9
PICO_HALF_WIDTH = 2.6
GROUND_RAIL_DISTANCE = 7.5  # from the Pico's edge to the wire that joins all the keys

GREY = "#8a8a8a"
BLUE = "#1b5fa8"
RED = "#c0281c"
BLACK = "#000000"

NOTES = (
    "Solder to the filled pins only.",
    "The diode keeps USB from charging\nthe cells. Never leave it out.",
    "Dashed lines need no wire: the\npanel's socket makes them.",
    "The answer keys count from the\nleft, seen from the front.",
)


class Point(NamedTuple):
    x: float
    y: float


def draw_wiring_diagram(
    key_gpios: GpioAssignments = KEY_PINS, panel_gpios: GpioAssignments = PANEL_PINS
) -> bytes:
    """Return the diagram as SVG, with the keys on `key_gpios` and the panel on `panel_gpios`."""
    drawing = Drawing(canvas="svg", show=False)
    drawing.config(fontsize=13, font="sans-serif", bgcolor="white", lw=1.6, margin=0.6)
    key_names_by_pin = {pinout.get_pin_number(gpio): name for name, gpio in key_gpios}
    power_pins = {pinout.KEY_GROUND_PIN, pinout.BATTERY_GROUND_PIN, pinout.VSYS_PIN}
    _draw_pico(drawing, soldered_pins=power_pins | set(key_names_by_pin))
    _draw_keys(drawing, key_names_by_pin)
    _draw_panel_signals(drawing, panel_gpios)
    _draw_power_supply(drawing)
    for index, note in enumerate(NOTES):
        _draw_text(drawing, Point(PICO_HALF_WIDTH + 1.2, -8 - 1.7 * index), note, "left")
    return drawing.get_imagedata("svg")


def _get_pin_point(pin: int, distance: float = 0) -> Point:
    """Return the point on the row of `pin` at `distance` outside the Pico's edge."""
    side, row = pinout.get_grid_position(pin)
    return Point(side * (PICO_HALF_WIDTH + distance), -row * ROW_HEIGHT)


def _draw_text(
    drawing: Drawing, point: Point, text: str, alignment: str, color: str = BLACK
) -> None:
    # Subtract the offset of 0.1 that schemdraw adds to every label.
    anchor = elements.Label().at((point.x - 0.1, point.y - 0.1)).theta(0)
    drawing.add(anchor.label(text, halign=alignment, valign="center", color=color, ofst=0))  # pyright: ignore[reportArgumentType]


def _draw_pin_label(drawing: Drawing, pin: int, distance: float, text: str, color: str) -> None:
    """Draw `text` on the row of `pin`, extending away from the Pico's edge.

    A negative `distance` puts the text inside the Pico.
    """
    extends_right = pinout.get_grid_position(pin).side * distance > 0
    alignment = "left" if extends_right else "right"
    _draw_text(drawing, _get_pin_point(pin, distance), text, alignment, color)


def _draw_centered_rectangle(
    drawing: Drawing, half_width: float, top_y: float, bottom_y: float
) -> None:
    drawing.add(elements.Rect((-half_width, bottom_y), (half_width, top_y)).at((0, 0)).theta(0))


def _draw_pico(drawing: Drawing, soldered_pins: set[int]) -> None:
    """Draw the Pico with all its pins. Those in `soldered_pins` are filled."""
    top_y = ROW_HEIGHT
    _draw_centered_rectangle(drawing, PICO_HALF_WIDTH, top_y, -pinout.PINS_PER_SIDE * ROW_HEIGHT)
    _draw_centered_rectangle(drawing, 0.8, top_y + 0.8, top_y)
    _draw_text(drawing, Point(0, top_y + 0.4), "USB", "center")
    title = "Raspberry Pi Pico, seen from the side with the chips"
    _draw_text(drawing, Point(0, top_y + 1.5), title, "center")
    for pin, name in pinout.PIN_NAMES.items():
        is_soldered = pin in soldered_pins
        color = BLACK if is_soldered else GREY
        dot = elements.Dot(radius=0.13, open=not is_soldered, color=color)
        drawing.add(dot.at(_get_pin_point(pin)))
        _draw_pin_label(drawing, pin, -0.3, f"{pin} {name}", color)


def _draw_keys(drawing: Drawing, key_names_by_pin: dict[int, str]) -> None:
    """Draw each key as a button between its pin and a ground rail on the left."""
    rail_start = _get_pin_point(pinout.KEY_GROUND_PIN, GROUND_RAIL_DISTANCE)
    drawing.add(elements.Line().endpoints(_get_pin_point(pinout.KEY_GROUND_PIN), rail_start))
    for pin, name in key_names_by_pin.items():
        if pinout.get_grid_position(pin).side != pinout.LEFT_SIDE:
            raise ValueError(f"{name} is on pin {pin}, but keys are drawn on pins 1 to 20 only")
        rail_junction = _get_pin_point(pin, GROUND_RAIL_DISTANCE)
        drawing.add(elements.Button(color=BLUE).endpoints(rail_junction, _get_pin_point(pin)))
        drawing.add(elements.Line().endpoints(rail_start, rail_junction).dot())
        _draw_pin_label(drawing, pin, GROUND_RAIL_DISTANCE + 0.3, name, BLUE)


def _draw_panel_signals(drawing: Drawing, panel_gpios: GpioAssignments) -> None:
    """Draw a dashed line for each connection that the panel's socket makes."""
    for name, gpio in panel_gpios:
        pin = pinout.get_pin_number(gpio)
        line = elements.Line(color=GREY, ls="--")
        drawing.add(line.endpoints(_get_pin_point(pin), _get_pin_point(pin, 1.4)))
        _draw_pin_label(drawing, pin, 1.6, f"panel {name.upper()}", GREY)


def _draw_power_supply(drawing: Drawing) -> None:
    """Draw the battery, the power switch and the diode in series between GND and VSYS."""
    vsys = _get_pin_point(pinout.VSYS_PIN)
    anode = _get_pin_point(pinout.VSYS_PIN, 3.6)
    positive_terminal = _get_pin_point(pinout.VSYS_PIN, 7.2)
    negative_terminal = Point(positive_terminal.x, positive_terminal.y - 4)
    ground_corner = _get_pin_point(pinout.BATTERY_GROUND_PIN, 1)
    ground = _get_pin_point(pinout.BATTERY_GROUND_PIN)

    drawing.add(elements.Schottky(color=RED).endpoints(anode, vsys))
    drawing.add(elements.Switch(color=RED).endpoints(positive_terminal, anode).flip())
    drawing.add(elements.Battery().endpoints(positive_terminal, negative_terminal))
    drawing.add(elements.Wire("-|").at(negative_terminal).to(ground_corner))
    drawing.add(elements.Line().endpoints(ground_corner, ground))

    label_y = anode.y + 1
    _draw_text(drawing, Point(anode.x - 1.6, label_y), "1N5817, band\nto the Pico", "center", RED)
    _draw_text(drawing, Point(anode.x + 1.8, label_y), "power\nswitch", "center", RED)
    for line_number, text in enumerate(("+ red", "3 × AA", "− black"), start=1):
        point = Point(positive_terminal.x + 0.7, positive_terminal.y - line_number)
        _draw_text(drawing, point, text, "left")
