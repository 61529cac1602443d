# pyright: reportMissingImports=false
"""The printed wedge-shaped base and its battery door, in world coordinates (see `layout`)."""

from build123d import Part, Pos, RegularPolygon, Rot

from . import dimensions as dims
from . import layout
from .shapes import (
    FACE_TO_WORLD,
    OVERSIZE_HEIGHT,
    OVERSIZE_LENGTH,
    build_box,
    build_clearance_hole,
    build_cylinder,
    build_space_above_face,
    extrude_case_outline,
    extrude_sketch,
    flip_shape,
    translate_copies,
)

# In the coordinates of a part in the rear wall, z points out of the case and y points up.
_REAR_WALL_ROTATION = Rot(90, 0, 0) * Rot(0, 180, 0)
ROCKER_LOCATION = Pos(layout.ROCKER_X, layout.CASE_DEPTH, layout.ROCKER_Z) * _REAR_WALL_ROTATION
USB_SOCKET_LOCATION = (
    Pos(layout.USB_SOCKET_X, layout.CASE_DEPTH, layout.USB_SOCKET_Z) * _REAR_WALL_ROTATION
)
HOLDER_LOCATION = Pos(layout.HOLDER_X, layout.HATCH_Y)


def build_base() -> Part:
    """Return the floor and walls, with a ledge for the face and all the openings."""
    interior = extrude_case_outline(dims.WALL_THICKNESS, dims.SHEET_THICKNESS)
    base = extrude_case_outline(0) - interior + _build_face_screw_posts()
    base -= build_space_above_face(0)
    # Cut the ledge on which the face rests.
    face_column = extrude_case_outline(layout.THIN_WALL_THICKNESS)
    base -= face_column & build_space_above_face(-dims.SHEET_THICKNESS)

    door_boss = build_cylinder(8, 0, dims.SCREW_LENGTH)
    door_pilot_hole = build_cylinder(dims.PILOT_HOLE_DIAMETER, 0, dims.SCREW_LENGTH)
    base += translate_copies(door_boss, layout.DOOR_SCREW_POSITIONS)
    base -= translate_copies(door_pilot_hole, layout.DOOR_SCREW_POSITIONS)

    face_pilot_hole = build_cylinder(dims.PILOT_HOLE_DIAMETER, -dims.SCREW_LENGTH - 2, 0)
    face_pilot_holes = translate_copies(face_pilot_hole, layout.FACE_SCREW_POSITIONS)
    base -= [FACE_TO_WORLD * hole for hole in face_pilot_holes]

    hatch = build_box(
        layout.HATCH_WIDTH, layout.HATCH_LENGTH, 0, dims.SHEET_THICKNESS, corner_radius=2
    )
    base -= Pos(0, layout.HATCH_Y) * hatch
    return base - _build_usb_cutouts() - _build_rocker_cutouts()


def _build_face_screw_posts() -> list[Part]:
    """Return a post for each of the face's screws, shifted outwards to join the side wall."""
    posts = []
    for x, y in layout.FACE_SCREW_POSITIONS:
        post_x = x + (1.5 if x > 0 else -1.5)
        _, post_y, _ = layout.convert_face_to_world(x, y, -dims.SCREW_LENGTH / 2 - 2)
        posts.append(Pos(post_x, post_y) * build_box(12, 11, 0, OVERSIZE_HEIGHT, corner_radius=2))
    return posts


def _build_usb_cutouts() -> list[Part]:
    """Return the solids to subtract from the rear wall for the USB socket and its two screws."""
    # The screw holes are hexagonal, because the top of a round hole in a wall would overhang.
    hexagon = RegularPolygon(dims.CLEARANCE_HOLE_DIAMETER / 2, 6, major_radius=False)
    screw_hole = extrude_sketch(hexagon, -dims.WALL_THICKNESS, 0)
    screw_positions = [(sign * dims.USB_SCREW_SPACING / 2, 0) for sign in layout.SIGNS]
    cutouts = [
        build_box(dims.USB_OPENING_WIDTH, dims.USB_OPENING_HEIGHT, -dims.WALL_THICKNESS, 0),
        *translate_copies(screw_hole, screw_positions),
        _build_wall_recess(dims.USB_SOCKET_WIDTH, dims.USB_SOCKET_HEIGHT),
    ]
    return [USB_SOCKET_LOCATION * cutout for cutout in cutouts]


def _build_rocker_cutouts() -> list[Part]:
    """Return the solids to subtract from the rear wall for the power switch."""
    cutouts = [
        build_box(dims.ROCKER_HOLE_WIDTH, dims.ROCKER_HOLE_HEIGHT, -dims.WALL_THICKNESS, 0),
        _build_wall_recess(dims.ROCKER_BEZEL_WIDTH, dims.ROCKER_BEZEL_HEIGHT),
    ]
    return [ROCKER_LOCATION * cutout for cutout in cutouts]


def _build_wall_recess(part_width: float, part_height: float) -> Part:
    """Return a recess that makes the rear wall thin enough for a snap-in switch or a USB plug.

    The recess extends to the top of the wall, so that it has no overhanging upper edge.
    """
    recess = build_box(
        part_width + 2, OVERSIZE_LENGTH, -dims.WALL_THICKNESS, -layout.THIN_WALL_THICKNESS
    )
    return Pos(0, (OVERSIZE_LENGTH - part_height) / 2 - 1) * recess


def build_door() -> Part:
    """Return the door, which lies under the floor and has a rim around the battery holder."""
    plate = build_box(
        layout.HATCH_WIDTH + 6, layout.HATCH_LENGTH + 19, -dims.SHEET_THICKNESS, 0, corner_radius=5
    )
    inner_width = dims.HOLDER_WIDTH + 4 * dims.FIT_CLEARANCE
    inner_length = dims.HOLDER_LENGTH + 4 * dims.FIT_CLEARANCE
    rim = build_box(inner_width + 2.4, inner_length + 2.4, 0, 2)
    rim -= build_box(inner_width, inner_length, 0, 2)
    screw_hole = flip_shape(build_clearance_hole(), -dims.SHEET_THICKNESS)
    door = Pos(0, layout.HATCH_Y) * plate + HOLDER_LOCATION * rim
    return door - translate_copies(screw_hole, layout.DOOR_SCREW_POSITIONS)
