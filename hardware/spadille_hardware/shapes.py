# pyright: reportMissingImports=false
"""The basic solids and sketches from which the parts are built. Lengths are in millimetres.

In build123d, `location * shape` moves a shape, and `+`, `-` and `&` are union, difference and
intersection. Unless a docstring says otherwise, each solid is centred on the z axis.
"""

from collections.abc import Sequence

from build123d import (
    Align,
    Box,
    Circle,
    Cone,
    Cylinder,
    Part,
    Polygon,
    Pos,
    Rectangle,
    RectangleRounded,
    Rot,
    Sketch,
    extrude,
)

from . import dimensions as dims
from . import layout

FACE_TO_WORLD = Pos(*layout.convert_face_to_world(0, 0, 0)) * Rot(dims.SLOPE_DEGREES, 0, 0)
ENGRAVING_DEPTH = 0.6
# Lengths that exceed the case, for solids that are used to cut it or are trimmed afterwards.
OVERSIZE_LENGTH = 400
OVERSIZE_HEIGHT = 100

_ALIGN_BOTTOM = (Align.CENTER, Align.CENTER, Align.MIN)


def build_box(
    size_x: float, size_y: float, bottom_z: float, top_z: float, corner_radius: float = 0
) -> Part:
    """Return a box from `bottom_z` to `top_z`, with its vertical edges optionally rounded."""
    if corner_radius:
        return extrude_sketch(RectangleRounded(size_x, size_y, corner_radius), bottom_z, top_z)
    return Pos(0, 0, bottom_z) * Box(size_x, size_y, top_z - bottom_z, align=_ALIGN_BOTTOM)


def build_cylinder(diameter: float, bottom_z: float, top_z: float) -> Part:
    return Pos(0, 0, bottom_z) * Cylinder(diameter / 2, top_z - bottom_z, align=_ALIGN_BOTTOM)


def build_cross_arms(length: float, width: float, bottom_z: float, top_z: float) -> list[Part]:
    """Return two boxes of `length` by `width` at right angles to each other."""
    return [build_box(length, width, bottom_z, top_z), build_box(width, length, bottom_z, top_z)]


def extrude_sketch(sketch: Sketch, bottom_z: float, top_z: float) -> Part:
    return Pos(0, 0, bottom_z) * extrude(sketch, top_z - bottom_z, dir=(0, 0, 1))


def translate_copies(shape: Part, positions: Sequence[tuple[float, float]]) -> list[Part]:
    """Return a copy of `shape` at each (x, y) in `positions`."""
    return [Pos(x, y) * shape for x, y in positions]


def flip_shape(shape: Part, z: float) -> Part:
    """Return `shape` turned over about the x axis, with its origin at height `z`."""
    return Pos(0, 0, z) * Rot(180, 0, 0) * shape


def build_countersunk_solid(shaft_diameter: float) -> Part:
    """Return a screw's shape, with the top of its head at the origin and its shaft below."""
    head_height = (dims.SCREW_HEAD_DIAMETER - shaft_diameter) / 2
    head = Cone(shaft_diameter / 2, dims.SCREW_HEAD_DIAMETER / 2, head_height, align=_ALIGN_BOTTOM)
    shaft = build_cylinder(shaft_diameter, -dims.SCREW_LENGTH, -head_height)
    return Pos(0, 0, -head_height) * head + shaft


def build_clearance_hole() -> Part:
    """Return the solid to subtract where a screw passes through a part without gripping it."""
    return build_countersunk_solid(dims.CLEARANCE_HOLE_DIAMETER)


def extrude_case_outline(inset: float, bottom_z: float = 0) -> Part:
    """Return a tall column with the case's outline reduced by `inset`, in world coordinates."""
    width = dims.CASE_WIDTH - 2 * inset
    depth = layout.CASE_DEPTH - 2 * inset
    column = build_box(width, depth, bottom_z, OVERSIZE_HEIGHT, dims.CORNER_RADIUS - inset)
    return Pos(0, layout.CASE_DEPTH / 2) * column


def build_space_above_face(face_z: float) -> Part:
    """Return all the space above the sloping plane at `face_z`, in world coordinates."""
    return FACE_TO_WORLD * build_box(OVERSIZE_LENGTH, OVERSIZE_LENGTH, face_z, OVERSIZE_LENGTH)


def build_spade_sketch() -> Sketch:
    """Return the suit symbol of spades."""
    tip = Polygon((-5.6, 1.3), (0, -2), (5.6, 1.3), (0, 8), align=None)
    stalk = Polygon((-2.4, -7.5), (2.4, -7.5), (0.4, -3), (0, 0), (-0.4, -3), align=None)
    lobes = [Pos(x, -1) * Circle(3.4) for x in (-3.1, 3.1)]
    return tip + stalk + lobes


def build_key_symbol(key_name: str) -> Sketch | None:
    """Return the symbol on the cap of `key_name`, or None for an answer key.

    Back and Menu have symbols instead of words, so that one case serves every language.
    """
    match key_name:
        case "back":
            arrowhead = Polygon((-5, 0), (0, -4), (0, 4), align=None)
            return arrowhead + Pos(2, 0) * Rectangle(6, 2.6)
        case "menu":
            return Sketch() + [Pos(0, y) * Rectangle(9, 1.5) for y in (-3, 0, 3)]
        case _:
            return None
