# pyright: reportMissingImports=false
"""The device's parts as coloured meshes, with the details that only the pictures need."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyvista
from build123d import Location, Part, Pos, Rot
from PIL import Image, ImageOps

from spadille.board.board_specs import KEY_PINS
from spadille.graphics.box import SCREEN_HEIGHT, SCREEN_WIDTH

from . import assembly, base, face, layout, pinout, purchased_parts
from . import dimensions as dims
from .meshes import build_mesh
from .renderer import SceneObject
from .shapes import (
    ENGRAVING_DEPTH,
    FACE_TO_WORLD,
    build_box,
    build_cross_arms,
    build_cylinder,
    build_key_symbol,
    extrude_sketch,
)

GREEN = "#2a624e"
IVORY = "#efe8d6"
RED = "#b5482f"
BLACK = "#3a3a3d"
STEEL = "#a9adb2"
GOLD = "#d1a73c"
SIGNAL_WIRE_COLOR = "#e8b923"
GROUND_WIRE_COLOR = "#111111"
# Colours by a part's full name, or else by its first word. All other parts are BLACK.
PART_COLORS = {
    "base": GREEN,
    "door": GREEN,
    "cap": GREEN,
    "cap back": RED,
    "cap menu": RED,
    "clip": RED,
    "face": IVORY,
    "deck": "#4b6f61",
    "glass": "#c9c9c0",
    "board": "#27508f",
    "screw": STEEL,
}

PICO_TO_WORLD = FACE_TO_WORLD * purchased_parts.PICO_TO_FACE
# The assembly models these as plain boxes. The pictures omit them or show a detailed version.
_OMITTED_PART_TYPES = ("pico", "holder", "solder", "plug")
# The tips of a key switch's two pins, relative to the switch.
_SIGNAL_PIN_TIP = Pos(2.54, 5.08, purchased_parts.SWITCH_PIN_TIP_Z)
_GROUND_PIN_TIP = Pos(-3.81, 2.54, purchased_parts.SWITCH_PIN_TIP_Z)


class NamedObject(NamedTuple):
    """A scene object, with the name of the part that it belongs to."""

    part_name: str
    scene_object: SceneObject


def build_colored_parts(screenshot_path: Path) -> list[NamedObject]:
    """Return all the objects of the device, with the image at `screenshot_path` on its panel."""
    objects = []
    for name, part in assembly.build_assembly().items():
        part_type = name.split()[0]
        if part_type not in _OMITTED_PART_TYPES:
            color = PART_COLORS.get(name, PART_COLORS.get(part_type, BLACK))
            objects.append(_create_object(name, part, color))
    objects += _generate_pico_details()
    objects += _generate_battery_details()
    objects += _generate_key_details()
    engraving_paint = extrude_sketch(face.build_engraving_sketch(), -ENGRAVING_DEPTH, -0.1)
    objects.append(_create_object("face", FACE_TO_WORLD * engraving_paint, GREEN))
    objects.append(NamedObject("glass", _build_screen(screenshot_path)))
    objects += [NamedObject("wire", wire) for wire in _generate_key_wires()]
    return objects


def get_position(location: Location) -> np.ndarray:
    """Return the origin of `location` as an array of x, y and z."""
    return np.array(tuple(location.position))


def _create_object(part_name: str, solid: Part, color: str) -> NamedObject:
    return NamedObject(part_name, SceneObject(build_mesh(solid), color))


def _generate_pico_details() -> Iterator[NamedObject]:
    circuit_board = FACE_TO_WORLD * purchased_parts.build_pico(component_height=0)
    yield _create_object("pico", circuit_board, "#2f8f4e")
    processor = build_box(7, 7, 0, 1)
    yield _create_object("pico", PICO_TO_WORLD * processor, BLACK)
    usb_socket = Pos(0, dims.PICO_LENGTH / 2 - 1.5) * build_box(8, 5.6, 0, 2.7)
    yield _create_object("pico", PICO_TO_WORLD * usb_socket, STEEL)
    bootsel_button = purchased_parts.BOOTSEL_ON_PICO * build_box(3.2, 4.2, 0, 2.5, corner_radius=1)
    yield _create_object("pico", PICO_TO_WORLD * bootsel_button, "white")
    for pin in pinout.PIN_NAMES:
        pin_stub = Pos(*pinout.get_pin_offset_mm(pin)) * build_box(1.3, 1.3, 0, 1.5)
        yield _create_object("pico", PICO_TO_WORLD * pin_stub, GOLD)


def _generate_battery_details() -> Iterator[NamedObject]:
    """Yield a low holder and three two-coloured cells, of which the middle one is reversed."""
    holder = base.HOLDER_LOCATION * purchased_parts.build_battery_holder(height=10)
    yield _create_object("holder", holder, BLACK)
    for x, rotation_degrees in ((-15, 90), (0, -90), (15, 90)):
        cell_location = base.HOLDER_LOCATION * Pos(x, 0, 10) * Rot(rotation_degrees, 0, 0)
        yield _create_object("holder", cell_location * build_cylinder(14, -25, 10), "#4c4f55")
        yield _create_object("holder", cell_location * build_cylinder(14, 10, 25), "#c98a4b")


def _generate_key_details() -> Iterator[NamedObject]:
    """Yield each switch's stem and pins, and the paint in the symbols on Back and Menu."""
    stem_top_z = dims.SWITCH_HOUSING_HEIGHT + dims.SWITCH_STEM_HEIGHT
    for key in layout.KEYS:
        key_location = assembly.get_key_location(key)
        for arm in build_cross_arms(dims.STEM_CROSS_LENGTH, dims.STEM_CROSS_WIDTH, 0, stem_top_z):
            yield _create_object("switch", key_location * arm, "#8a5a2b")
        for pin_tip in (_SIGNAL_PIN_TIP, _GROUND_PIN_TIP):
            pin = pin_tip * build_cylinder(1.2, 0, dims.SWITCH_PIN_LENGTH)
            yield _create_object("switch", key_location * pin, GOLD)
        if symbol := build_key_symbol(key.name):
            paint = extrude_sketch(symbol, layout.CAP_CEILING_HEIGHT, layout.CAP_TOP_HEIGHT - 0.1)
            yield _create_object("cap", key_location * paint, IVORY)


def _build_screen(screenshot_path: Path) -> SceneObject:
    """Return a rectangle on the glass that shows `screenshot_path`, or is blank without it."""
    if screenshot_path.exists():
        screenshot = Image.open(screenshot_path).convert("L")
    else:
        screenshot = Image.new("L", (SCREEN_WIDTH, SCREEN_HEIGHT), "white")
    texture_corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    z = 0.1 - dims.SHEET_THICKNESS  # just in front of the glass
    vertices = [
        layout.convert_face_to_world(
            (u - 0.5) * layout.PICTURE_WIDTH, (v - 0.5) * layout.PICTURE_HEIGHT, z
        )
        for u, v in texture_corners
    ]
    rectangle = pyvista.PolyData.from_regular_faces(vertices, [range(4)])
    rectangle.active_texture_coordinates = np.array(texture_corners, dtype=float)
    return SceneObject(rectangle, ImageOps.colorize(screenshot, black="#1c1c1c", white="#dcdcd2"))


def _generate_key_wires() -> Iterator[SceneObject]:
    """Yield each key's signal wire, and the ground wire that all the keys share."""
    gpio_by_key = dict(KEY_PINS)
    ground_pin_tips = []
    for key in sorted(layout.KEYS, key=lambda key: key.x):
        key_location = assembly.get_key_location(key)
        pico_pin = pinout.get_pin_number(gpio_by_key[key.name])
        yield _build_wire(pico_pin, key_location * _SIGNAL_PIN_TIP, SIGNAL_WIRE_COLOR)
        ground_pin_tips.append(key_location * _GROUND_PIN_TIP)
    yield _build_wire(pinout.KEY_GROUND_PIN, ground_pin_tips[0], GROUND_WIRE_COLOR)
    shared_ground = pyvista.MultipleLines([get_position(tip) for tip in ground_pin_tips])
    yield SceneObject(shared_ground.tube(radius=0.6), GROUND_WIRE_COLOR)


def _build_wire(pico_pin: int, switch_pin_tip: Location, color: str) -> SceneObject:
    """Return a wire from the Pico's pin number `pico_pin` to `switch_pin_tip`."""
    pico_pin_tip = PICO_TO_WORLD * Pos(*pinout.get_pin_offset_mm(pico_pin), 1.5)
    beyond_pico_pin = get_position(pico_pin_tip * Pos(0, 0, 2))
    beyond_switch_pin = get_position(switch_pin_tip * Pos(0, 0, -1))
    path = [
        get_position(pico_pin_tip),
        beyond_pico_pin,
        (beyond_pico_pin + beyond_switch_pin) / 2,
        get_position(switch_pin_tip),
    ]
    return SceneObject(pyvista.lines_from_points(path).tube(radius=0.55), color)
