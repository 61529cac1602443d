"""Every dimension that a builder may need to change, in millimetres and degrees.

Positions are seen from the front of the screen, with x to the right and y up. Each call also adds
a row to dimensions.md.
"""

from .dimension_registry import (
    ASSUMPTION,
    CHERRY,
    DESIGN_CHOICE,
    KICAD_PICO,
    MX_MODELS,
    MX_PART_NUMBERS,
    OTHER_BUILDS,
    WAVESHARE,
    register_value,
    register_values,
)

# The e-paper panel: a sheet of glass on a circuit board.
PIXEL_PITCH = register_value("Pixel pitch", WAVESHARE, 0.212)
BOARD_WIDTH, BOARD_HEIGHT = register_values("Panel board: width, height", WAVESHARE, 93.5, 78.5)
GLASS_WIDTH, GLASS_HEIGHT, GLASS_THICKNESS = register_values(
    "Glass: width, height, thickness", WAVESHARE, 90.1, 77.0, 1.18
)
PANEL_THICKNESS = register_value(
    "Glass and board together: thickness", ASSUMPTION, 3.0, must_measure=True
)
PICTURE_OFFSET_X, PICTURE_OFFSET_Y = register_values(
    "Picture's centre from the board's: x, y", ASSUMPTION, 0, 3.6, must_measure=True
)

# The Pico, which plugs into the back of the panel's board.
PICO_WIDTH, PICO_LENGTH = register_values("Pico: width, length", KICAD_PICO, 21, 51)
PIN_PITCH, PIN_ROW_SPACING = register_values(
    "Pico's pins: pitch, distance between rows", KICAD_PICO, 2.54, 17.78
)
BOOTSEL_OFFSET_LEFT, BOOTSEL_OFFSET_TO_USB = register_values(
    "BOOTSEL from the Pico's centre: to the left, towards USB", KICAD_PICO, 3.5, 13.5
)
PICO_OFFSET_X, PICO_OFFSET_Y = register_values(
    "Pico's centre from the board's: x, y", ASSUMPTION, -21, 0, must_measure=True
)
USB_HEADING_DEGREES = register_value(
    "Direction of the Pico's USB socket: 0 right, 90 up, 180 left",
    ASSUMPTION,
    180,
    must_measure=True,
)
PICO_STANDOFF = register_value(
    "Gap between the board and the Pico", ASSUMPTION, 11, must_measure=True
)
PICO_THICKNESS, PICO_COMPONENT_HEIGHT = register_values(
    "Pico: thickness, height of its parts and wires", ASSUMPTION, 1, 4.5
)

# The USB lead from the Pico to the rear wall.
USB_PLUG_WIDTH, USB_PLUG_LENGTH, USB_PLUG_HEIGHT = register_values(
    "USB lead's plug and bend: width, length, height", ASSUMPTION, 30, 18, 9, must_measure=True
)
USB_SOCKET_WIDTH, USB_SOCKET_LENGTH, USB_SOCKET_HEIGHT = register_values(
    "USB lead's socket: width, length, height", ASSUMPTION, 25, 32, 11, must_measure=True
)
USB_SCREW_SPACING = register_value(
    "USB lead's socket: distance between screws", ASSUMPTION, 18, must_measure=True
)
USB_OPENING_WIDTH, USB_OPENING_HEIGHT = register_values(
    "Opening for USB: width, height", DESIGN_CHOICE, 12, 8.5
)

# The seven key switches.
SWITCH_FLANGE_WIDTH = register_value("Key switch: width", CHERRY, 15.6)
SWITCH_HOLE_WIDTH = register_value("Key switch: square hole", MX_MODELS, 14)
SWITCH_PLATE_THICKNESS = register_value("Key switch: thickness of its plate", MX_MODELS, 1.5)
SWITCH_FLANGE_HEIGHT, SWITCH_HOUSING_HEIGHT, SWITCH_STEM_HEIGHT = register_values(
    "Key switch over the plate: flange, housing, stem", MX_MODELS, 1, 6.6, 3.6
)
SWITCH_HOUSING_DEPTH, SWITCH_PIN_LENGTH = register_values(
    "Key switch under the plate's top: housing, pins", MX_MODELS, 5, 3.3
)
SWITCH_TRAVEL = register_value("Key switch: travel", MX_PART_NUMBERS, 4)
STEM_CROSS_LENGTH, STEM_CROSS_WIDTH = register_values(
    "Cross in a key cap: length, width", DESIGN_CHOICE, 4.2, 1.35, must_measure=True
)

# The other purchased parts. The rocker is the power switch.
HOLDER_WIDTH, HOLDER_LENGTH, HOLDER_HEIGHT = register_values(
    "Battery holder: width, length, height", OTHER_BUILDS, 48.3, 58, 17, must_measure=True
)
ROCKER_HOLE_WIDTH, ROCKER_HOLE_HEIGHT = register_values(
    "Power switch's hole: width, height", OTHER_BUILDS, 13.1, 19.4, must_measure=True
)
ROCKER_BEZEL_WIDTH, ROCKER_BEZEL_HEIGHT = register_values(
    "Power switch's bezel: width, height", OTHER_BUILDS, 15, 21
)
ROCKER_DEPTH = register_value("Power switch with its wires: depth", ASSUMPTION, 22)
SCREW_DIAMETER, SCREW_HEAD_DIAMETER, SCREW_LENGTH = register_values(
    "M3 countersunk screw: diameter, head, length", ASSUMPTION, 3, 6, 8
)
PILOT_HOLE_DIAMETER, CLEARANCE_HOLE_DIAMETER = register_values(
    "Screw holes: pilot diameter, clearance diameter", DESIGN_CHOICE, 2.6, 3.4
)
FOOT_DIAMETER, FOOT_HEIGHT = register_values(
    "Rubber foot: diameter, height", OTHER_BUILDS, 12.7, 3.5
)
TAPE_THICKNESS = register_value("Foam tape: thickness", ASSUMPTION, 1)

# The printed case.
SLOPE_DEGREES = register_value("Slope of the face", DESIGN_CHOICE, 18)
CASE_WIDTH = register_value("Case: width", DESIGN_CHOICE, 156)
FRONT_HEIGHT = register_value("Case: height at the front", DESIGN_CHOICE, 17)
CORNER_RADIUS = register_value("Case: corner radius", DESIGN_CHOICE, 9)
WALL_THICKNESS = register_value("Walls: thickness", DESIGN_CHOICE, 3.2)
SHEET_THICKNESS = register_value("Face, floor and door: thickness", DESIGN_CHOICE, 2.4)
FIT_CLEARANCE = register_value("Gap between parts that fit together", DESIGN_CHOICE, 0.2)
PANEL_TRAVEL = register_value(
    "How far the panel slides each way before it is clamped", DESIGN_CHOICE, 2
)
CLIP_SPACING = register_value("Distance between the two clips on each side", DESIGN_CHOICE, 62)
REAR_MARGIN = register_value("Space behind the panel", DESIGN_CHOICE, 9)
ROCKER_OFFSET, USB_SOCKET_OFFSET = register_values(
    "Power switch and USB socket: distance from the middle", DESIGN_CHOICE, 22, 49
)
WINDOW_MARGIN = register_value("Window's margin round the picture", DESIGN_CHOICE, 1)
CAP_WIDTH, CAP_LENGTH = register_values("Answer key's cap: width, length", DESIGN_CHOICE, 16.2, 22)
SIDE_KEY_OFFSET = register_value("Back and Menu: distance from the middle", DESIGN_CHOICE, 60)
DECK_DEPTH = register_value("Key deck: depth under the face", DESIGN_CHOICE, 7)
MAX_BRIDGE_LENGTH = register_value("Longest bridge that the printer must span", DESIGN_CHOICE, 15)
