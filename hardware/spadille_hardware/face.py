# pyright: reportMissingImports=false
"""The printed face, and the deck, clips and key caps that attach to it.

Parts are in face coordinates (see `layout`) unless their docstring says otherwise.
"""

from build123d import Axis, Part, Pos, Rectangle, RectangleRounded, Rot, Sketch, chamfer, loft

from . import dimensions as dims
from . import layout
from .shapes import (
    ENGRAVING_DEPTH,
    FACE_TO_WORLD,
    build_box,
    build_clearance_hole,
    build_cross_arms,
    build_cylinder,
    build_key_symbol,
    build_space_above_face,
    build_spade_sketch,
    extrude_case_outline,
    extrude_sketch,
    flip_shape,
    translate_copies,
)

CAP_CLEARANCE = 0.5  # between a cap and its opening in the face
CAP_WALL_THICKNESS = 0.9
CLIP_OVERLAP = dims.PANEL_TRAVEL + 2  # how far a clip covers the board of a centred panel
DECK_RIB_HEIGHT = 7
# The plastic under a screw's head. The rest of the screw's length cuts its thread in the boss.
SCREW_SEAT_THICKNESS = 3.5
DECK_SCREW_HEAD_Z = -dims.DECK_DEPTH - SCREW_SEAT_THICKNESS
CLIP_SCREW_HEAD_Z = layout.CLIP_TOP_Z - SCREW_SEAT_THICKNESS


def build_face() -> Part:
    """Return the sloping top plate, with its window, key openings, bosses and engraving."""
    column = extrude_case_outline(layout.THIN_WALL_THICKNESS + dims.FIT_CLEARANCE)
    sheet = (column & build_space_above_face(-dims.SHEET_THICKNESS)) - build_space_above_face(0)
    plate = FACE_TO_WORLD.inverse() * sheet + _build_panel_stops()

    plate += translate_copies(_build_boss(layout.CLIP_TOP_Z), layout.CLIP_SCREW_POSITIONS)
    plate += translate_copies(_build_boss(-dims.DECK_DEPTH), layout.DECK_SCREW_POSITIONS)
    pilot_hole = build_cylinder(dims.PILOT_HOLE_DIAMETER, -20, -1)
    plate -= translate_copies(pilot_hole, layout.CLIP_SCREW_POSITIONS + layout.DECK_SCREW_POSITIONS)
    plate -= translate_copies(build_clearance_hole(), layout.FACE_SCREW_POSITIONS)

    engraving = extrude_sketch(build_engraving_sketch(), -ENGRAVING_DEPTH, 0)
    return plate - [_build_window(), *_build_key_openings(), engraving]


def build_engraving_sketch() -> Sketch:
    """Return a line from each on-screen label to its key, and two spades as on a playing card."""
    line_top_y = -layout.WINDOW_HEIGHT / 2 - 3.7
    line_bottom_y = layout.KEYS_Y + dims.CAP_LENGTH / 2 + 2.5
    line = Pos(0, (line_top_y + line_bottom_y) / 2) * Rectangle(1.2, line_top_y - line_bottom_y)
    lines = [Pos(key.x, 0) * line for key in layout.ANSWER_KEYS]
    spade = Pos(-dims.SIDE_KEY_OFFSET, 17) * build_spade_sketch()
    return Sketch() + lines + [spade, Rot(0, 0, 180) * spade]


def _build_boss(bottom_z: float) -> Part:
    """Return a screw post that extends from the back of the face to `bottom_z`."""
    return build_cylinder(2 * layout.BOSS_RADIUS, bottom_z, -dims.SHEET_THICKNESS)


def _build_panel_stops() -> list[Part]:
    """Return four stops at the pocket's corners, so the ribbon cable fits on either long edge."""
    offset_x = layout.POCKET_WIDTH / 2 - 8
    offset_y = layout.POCKET_HEIGHT / 2 + 0.8
    positions = [
        (layout.BOARD_X + x_sign * offset_x, layout.BOARD_Y + y_sign * offset_y)
        for x_sign in layout.SIGNS
        for y_sign in layout.SIGNS
    ]
    return translate_copies(
        build_box(12, 1.6, layout.BOARD_BACK_Z, -dims.SHEET_THICKNESS), positions
    )


def _build_window() -> Part:
    """Return the opening for the picture, bevelled so that its edge casts no shadow on it."""
    inner_edge = RectangleRounded(layout.WINDOW_WIDTH, layout.WINDOW_HEIGHT, 0.6)
    outer_edge = RectangleRounded(layout.WINDOW_WIDTH + 3.2, layout.WINDOW_HEIGHT + 3.2, 2.2)
    return loft([Pos(0, 0, -dims.SHEET_THICKNESS) * inner_edge, outer_edge])


def _build_key_openings() -> list[Part]:
    """Return one opening for the row of answer keys, and one each for Back and Menu."""

    def build_opening(x: float, cap_width: float, cap_length: float) -> Part:
        width = cap_width + 2 * CAP_CLEARANCE
        length = cap_length + 2 * CAP_CLEARANCE
        opening = build_box(width, length, -dims.SHEET_THICKNESS, 0, 2 + CAP_CLEARANCE)
        return Pos(x, layout.KEYS_Y) * opening

    row_width = 2 * layout.ANSWER_KEYS[-1].x + dims.CAP_WIDTH
    return [
        build_opening(0, row_width, dims.CAP_LENGTH),
        *(build_opening(key.x, dims.CAP_WIDTH, key.cap_length) for key in layout.SIDE_KEYS),
    ]


def build_deck() -> Part:
    """Return the plate that holds the switches. Two ribs keep a hard press from bending it."""
    width = 2 * dims.SIDE_KEY_OFFSET + 20
    top_z = -dims.DECK_DEPTH
    bottom_z = top_z - DECK_RIB_HEIGHT
    channel = build_box(width, 17, bottom_z, top_z - dims.SWITCH_PLATE_THICKNESS)
    deck = Pos(0, layout.KEYS_Y) * (build_box(width, 23, bottom_z, top_z) - channel)

    screw_seat = build_box(8, 17, DECK_SCREW_HEAD_Z, top_z)
    screw_hole = flip_shape(build_clearance_hole(), DECK_SCREW_HEAD_Z)
    deck += translate_copies(screw_seat, layout.DECK_SCREW_POSITIONS)
    deck -= translate_copies(screw_hole, layout.DECK_SCREW_POSITIONS)

    switch_hole = build_box(dims.SWITCH_HOLE_WIDTH, dims.SWITCH_HOLE_WIDTH, bottom_z, top_z)
    return deck - translate_copies(switch_hole, [(key.x, layout.KEYS_Y) for key in layout.KEYS])


def build_clip(screw_x: float, screw_y: float) -> Part:
    """Return a clip that extends from its screw over the edge of the panel's board."""
    inner_length = layout.BOSS_RADIUS + dims.PANEL_TRAVEL + CLIP_OVERLAP
    outer_length = 4.5
    inward_sign = 1 if screw_x < layout.BOARD_X else -1
    body = build_box(
        inner_length + outer_length, 9, CLIP_SCREW_HEAD_Z, layout.CLIP_TOP_Z, corner_radius=2
    )
    body = Pos(inward_sign * (inner_length - outer_length) / 2, 0) * body
    screw_hole = flip_shape(build_clearance_hole(), CLIP_SCREW_HEAD_Z)
    return Pos(screw_x, screw_y) * (body - screw_hole)


def build_cap(key: layout.KeyLayout) -> Part:
    """Return the unpressed cap of `key`, with its origin on the deck below its centre."""
    bottom_z = dims.SWITCH_FLANGE_HEIGHT + dims.SWITCH_TRAVEL + 0.5
    top_z = layout.CAP_TOP_HEIGHT
    cap = build_box(dims.CAP_WIDTH, key.cap_length, bottom_z, top_z, corner_radius=2)
    top_edges = cap.edges().group_by(Axis.Z)[-1]
    cap = chamfer(top_edges, 0.8)

    inner_width = dims.CAP_WIDTH - 2 * CAP_WALL_THICKNESS
    inner_length = key.cap_length - 2 * CAP_WALL_THICKNESS
    cap -= build_box(inner_width, inner_length, 0, layout.CAP_CEILING_HEIGHT, corner_radius=0.5)

    # A post with a cross-shaped socket grips the switch's stem.
    stem_bottom_z = dims.SWITCH_HOUSING_HEIGHT
    stem_top_z = stem_bottom_z + dims.SWITCH_STEM_HEIGHT
    cap += build_cylinder(5.5, stem_bottom_z, layout.CAP_CEILING_HEIGHT)
    cap -= build_cross_arms(
        dims.STEM_CROSS_LENGTH, dims.STEM_CROSS_WIDTH, stem_bottom_z, stem_top_z
    )

    if symbol := build_key_symbol(key.name):
        cap -= extrude_sketch(symbol, top_z - ENGRAVING_DEPTH, top_z)
    return cap
