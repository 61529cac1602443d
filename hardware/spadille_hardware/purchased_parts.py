# pyright: reportMissingImports=false
"""The purchased parts, each modelled as the few boxes that it occupies.

The panel, the Pico and the USB plug are in face coordinates (see `layout`). The other parts are at
their own origin, and `assembly` places them.
"""

from build123d import Part, Pos, Rot

from . import dimensions as dims
from . import layout
from .shapes import (
    OVERSIZE_HEIGHT,
    build_box,
    build_countersunk_solid,
    build_cross_arms,
    build_cylinder,
)

# In the Pico's coordinates, z points away from its component side, and y towards its USB socket.
PICO_TO_FACE = (
    Pos(layout.PICO_X, layout.PICO_Y, layout.PICO_Z)
    * Rot(0, 0, dims.USB_HEADING_DEGREES - 90)
    * Rot(0, 180, 0)
)
BOOTSEL_ON_PICO = Pos(-dims.BOOTSEL_OFFSET_LEFT, dims.BOOTSEL_OFFSET_TO_USB)
SWITCH_PIN_TIP_Z = -(dims.SWITCH_HOUSING_DEPTH + dims.SWITCH_PIN_LENGTH)

_BOARD_CENTER = Pos(layout.BOARD_X, layout.BOARD_Y)
_GLASS_FRONT_Z = -dims.SHEET_THICKNESS
_GLASS_BACK_Z = _GLASS_FRONT_Z - dims.GLASS_THICKNESS


def build_panel_glass() -> Part:
    glass = build_box(dims.GLASS_WIDTH, dims.GLASS_HEIGHT, _GLASS_BACK_Z, _GLASS_FRONT_Z)
    return _BOARD_CENTER * glass


def build_panel_board() -> Part:
    board = build_box(dims.BOARD_WIDTH, dims.BOARD_HEIGHT, layout.BOARD_BACK_Z, _GLASS_BACK_Z)
    return _BOARD_CENTER * board


def build_panel_clearance() -> Part:
    """Return all the space that the panel can occupy while a builder slides it into position."""
    space = build_box(
        layout.POCKET_WIDTH, layout.POCKET_HEIGHT, layout.BOARD_BACK_Z, _GLASS_FRONT_Z
    )
    return _BOARD_CENTER * space


def build_pin_headers() -> Part:
    """Return the two rows of sockets between the panel's board and the Pico."""
    top_z = -dims.PICO_THICKNESS
    header = build_box(dims.PIN_PITCH, dims.PICO_LENGTH, top_z - dims.PICO_STANDOFF, top_z)
    return Part() + [
        PICO_TO_FACE * Pos(sign * dims.PIN_ROW_SPACING / 2, 0) * header for sign in layout.SIGNS
    ]


def build_pico(component_height: float = dims.PICO_COMPONENT_HEIGHT) -> Part:
    """Return the Pico's circuit board, with `component_height` for its components and wires."""
    pico = build_box(dims.PICO_WIDTH, dims.PICO_LENGTH, -dims.PICO_THICKNESS, component_height)
    return PICO_TO_FACE * pico


def build_usb_plug() -> Part:
    """Return the plug in the Pico's USB socket, including the bend of its cable."""
    center = Pos(0, dims.PICO_LENGTH / 2 + 2 + dims.USB_PLUG_LENGTH / 2, 1.4)
    half_height = dims.USB_PLUG_HEIGHT / 2
    plug = build_box(
        dims.USB_PLUG_WIDTH, dims.USB_PLUG_LENGTH, -half_height, half_height, corner_radius=1.5
    )
    return PICO_TO_FACE * center * plug


def build_bootsel_clearance() -> Part:
    """Return the space for a pencil that presses BOOTSEL at a right angle to the Pico."""
    pencil = build_cylinder(8, dims.PICO_COMPONENT_HEIGHT, OVERSIZE_HEIGHT)
    return PICO_TO_FACE * BOOTSEL_ON_PICO * pencil


def build_key_switch() -> Part:
    """Return a switch with its origin on the deck, and a recess for the post of a pressed cap."""
    top_z = dims.SWITCH_HOUSING_HEIGHT
    housing = build_box(
        dims.SWITCH_HOLE_WIDTH, dims.SWITCH_HOLE_WIDTH, -dims.SWITCH_HOUSING_DEPTH, top_z
    )
    flange = build_box(
        dims.SWITCH_FLANGE_WIDTH, dims.SWITCH_FLANGE_WIDTH, 0, dims.SWITCH_FLANGE_HEIGHT
    )
    recess = build_box(7, 5.7, top_z - dims.SWITCH_TRAVEL, top_z)
    return housing + flange - recess


def build_solder_clearance() -> Part:
    """Return the space under a key switch for its pins and their solder."""
    return build_box(10, 12, SWITCH_PIN_TIP_Z - 1.5, -dims.SWITCH_HOUSING_DEPTH)


def build_battery_holder(height: float = dims.HOLDER_HEIGHT) -> Part:
    """Return the battery holder, raised by the thickness of its foam tape."""
    bottom_z = dims.TAPE_THICKNESS
    return build_box(dims.HOLDER_WIDTH, dims.HOLDER_LENGTH, bottom_z, bottom_z + height)


def build_rocker_switch() -> Part:
    """Return the power switch, with its origin on the outside of the rear wall."""
    body = build_box(dims.ROCKER_HOLE_WIDTH, dims.ROCKER_HOLE_HEIGHT, -dims.ROCKER_DEPTH, 0)
    bezel = build_box(dims.ROCKER_BEZEL_WIDTH, dims.ROCKER_BEZEL_HEIGHT, 0, 2, corner_radius=1)
    lever = Pos(0, 0, 1) * Rot(12, 0, 0) * build_box(10, 15, 0, 3, corner_radius=1)
    return body + bezel + lever


def build_usb_socket() -> Part:
    """Return the USB lead's socket, with its origin on the outside of the rear wall."""
    front_z = -layout.THIN_WALL_THICKNESS
    back_z = front_z - dims.USB_SOCKET_LENGTH
    body = build_box(
        dims.USB_SOCKET_WIDTH, dims.USB_SOCKET_HEIGHT, back_z, front_z, corner_radius=3
    )
    return body - build_box(7, 2.4, front_z - 5, front_z)


def build_screw() -> Part:
    """Return a cross-head screw without its thread, which is meant to cut into the plastic."""
    return build_countersunk_solid(dims.PILOT_HOLE_DIAMETER) - build_cross_arms(3, 0.7, -0.8, 0)


def build_foot() -> Part:
    return build_cylinder(dims.FOOT_DIAMETER, -dims.FOOT_HEIGHT, 0)
