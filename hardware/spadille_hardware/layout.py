"""The position of every part in millimetres, derived from `dimensions`. Needs no CAD library.

There are two coordinate systems:

- Face coordinates have their origin at the centre of the panel's picture. y runs up the slope, and
  z points out of the case.
- World coordinates have their origin at the middle of the base's lower front edge. y points to the
  rear, and z points up.
"""

from math import cos, radians, sin
from typing import NamedTuple

from spadille.board.board_specs import KEY_PINS
from spadille.graphics.box import SCREEN_HEIGHT, SCREEN_WIDTH
from spadille.ui.key_codes import ANSWER_KEY_COUNT, KEY_WIDTH

from . import dimensions as dims

SIGNS = (-1, 1)  # for parts that come in mirrored pairs


class KeyLayout(NamedTuple):
    """A key's name in the firmware, the x of its centre, and the length of its cap along y."""

    name: str
    x: float
    cap_length: float


# The panel, in face coordinates. The pocket is the area within which its board can slide.
PICTURE_WIDTH = SCREEN_WIDTH * dims.PIXEL_PITCH
PICTURE_HEIGHT = SCREEN_HEIGHT * dims.PIXEL_PITCH
WINDOW_WIDTH = PICTURE_WIDTH + 2 * dims.WINDOW_MARGIN
WINDOW_HEIGHT = PICTURE_HEIGHT + 2 * dims.WINDOW_MARGIN
POCKET_WIDTH = dims.BOARD_WIDTH + 2 * dims.PANEL_TRAVEL
POCKET_HEIGHT = dims.BOARD_HEIGHT + 2 * dims.PANEL_TRAVEL
BOARD_X = -dims.PICTURE_OFFSET_X
BOARD_Y = -dims.PICTURE_OFFSET_Y
BOARD_BACK_Z = -dims.SHEET_THICKNESS - dims.PANEL_THICKNESS

# The centre of the Pico's component side, in face coordinates.
PICO_X = BOARD_X + dims.PICO_OFFSET_X
PICO_Y = BOARD_Y + dims.PICO_OFFSET_Y
PICO_Z = BOARD_BACK_Z - dims.PICO_STANDOFF - dims.PICO_THICKNESS

# The clips that hold the panel, in face coordinates. A boss is the post that a screw goes into.
BOSS_RADIUS = 3.5
CLIP_SCREW_POSITIONS = [
    (BOARD_X + x_sign * (POCKET_WIDTH / 2 + BOSS_RADIUS), BOARD_Y + y_sign * dims.CLIP_SPACING / 2)
    for x_sign in SIGNS
    for y_sign in SIGNS
]
# A tightened clip compresses its foam tape by 20%, so it cannot crush the glass.
CLIP_TOP_Z = BOARD_BACK_Z - 0.8 * dims.TAPE_THICKNESS

# The keys, in face coordinates. The deck is the plate that holds their switches.
KEY_PITCH = KEY_WIDTH * dims.PIXEL_PITCH
KEYS_Y = BOARD_Y - POCKET_HEIGHT / 2 - 3.15 - dims.CAP_LENGTH / 2
_MIDDLE_KEY_INDEX = (ANSWER_KEY_COUNT - 1) / 2
ANSWER_KEYS = [
    KeyLayout(name, (index - _MIDDLE_KEY_INDEX) * KEY_PITCH, dims.CAP_LENGTH)
    for index, (name, _) in enumerate(KEY_PINS[:ANSWER_KEY_COUNT])
]
SIDE_KEYS = [  # with square caps
    KeyLayout("back", -dims.SIDE_KEY_OFFSET, dims.CAP_WIDTH),
    KeyLayout("menu", dims.SIDE_KEY_OFFSET, dims.CAP_WIDTH),
]
KEYS = ANSWER_KEYS + SIDE_KEYS
DECK_SCREW_POSITIONS = [
    (sign * (ANSWER_KEYS[-1].x + dims.SIDE_KEY_OFFSET) / 2, KEYS_Y) for sign in SIGNS
]

# Heights above the deck. The ceiling inside a pressed cap must still clear the switch's housing.
CAP_CEILING_HEIGHT = dims.SWITCH_HOUSING_HEIGHT + dims.SWITCH_TRAVEL + 0.6
CAP_TOP_HEIGHT = CAP_CEILING_HEIGHT + 1.6

# The edges and screws of the face, in face coordinates.
FACE_FRONT_Y = KEYS_Y - dims.CAP_LENGTH / 2 - 7
FACE_REAR_Y = max(BOARD_Y + POCKET_HEIGHT / 2 + dims.REAR_MARGIN, 47)
FACE_SCREW_POSITIONS = [(sign * (dims.CASE_WIDTH / 2 - 9), y) for sign in SIGNS for y in (-35, 35)]


def convert_face_to_world(x: float, y: float, z: float) -> tuple[float, float, float]:
    """Return the world coordinates of the point (`x`, `y`, `z`) in face coordinates."""
    distance_up_slope = y - FACE_FRONT_Y
    slope = radians(dims.SLOPE_DEGREES)
    world_y = distance_up_slope * cos(slope) - z * sin(slope)
    world_z = dims.FRONT_HEIGHT + distance_up_slope * sin(slope) + z * cos(slope)
    return x, world_y, world_z


# Everything below is in world coordinates.
_, CASE_DEPTH, REAR_HEIGHT = convert_face_to_world(0, FACE_REAR_Y, 0)
THIN_WALL_THICKNESS = dims.WALL_THICKNESS / 2
FOOT_POSITIONS = [
    (sign * (dims.CASE_WIDTH / 2 - 9), y) for sign in SIGNS for y in (10, CASE_DEPTH - 10)
]

# The hatch is the opening in the floor that the door covers. It spans the whole panel, so that
# BOOTSEL and the LED are accessible wherever the Pico is.
HATCH_WIDTH = dims.CASE_WIDTH - 40
HATCH_LENGTH = dims.HOLDER_LENGTH + 7
HATCH_Y = CASE_DEPTH - 11 - HATCH_LENGTH / 2
DOOR_SCREW_POSITIONS = [(0, HATCH_Y + sign * (HATCH_LENGTH / 2 + 4.5)) for sign in SIGNS]

# The battery holder, with the power switch and USB socket above it, is opposite the Pico.
_BATTERY_SIDE_SIGN = -1 if PICO_X > 0 else 1
_ABOVE_HOLDER_Z = dims.TAPE_THICKNESS + dims.HOLDER_HEIGHT + 2
HOLDER_X = _BATTERY_SIDE_SIGN * (HATCH_WIDTH / 2 - 2.5 - dims.HOLDER_WIDTH / 2)
ROCKER_X = _BATTERY_SIDE_SIGN * dims.ROCKER_OFFSET
ROCKER_Z = _ABOVE_HOLDER_Z + dims.ROCKER_HOLE_HEIGHT / 2
USB_SOCKET_X = _BATTERY_SIDE_SIGN * dims.USB_SOCKET_OFFSET
USB_SOCKET_Z = _ABOVE_HOLDER_Z + dims.USB_SOCKET_HEIGHT / 2
