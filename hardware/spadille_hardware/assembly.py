# pyright: reportMissingImports=false
"""The assembled device, and its printed parts as they lie on the printer's bed."""

from functools import cache

from build123d import Location, Part, Pos, Rot

from . import base, face, layout, purchased_parts
from . import dimensions as dims
from .shapes import FACE_TO_WORLD, flip_shape, translate_copies

type PartsByName = dict[str, Part]


def get_key_location(key: layout.KeyLayout) -> Location:
    """Return the world location of the point on the deck below the centre of `key`."""
    return FACE_TO_WORLD * Pos(key.x, layout.KEYS_Y, -dims.DECK_DEPTH)


@cache
def build_assembly() -> PartsByName:
    """Return every part in world coordinates. A name's first word is its type, as in "cap menu"."""
    parts = {
        "base": base.build_base(),
        "door": base.build_door(),
        "face": FACE_TO_WORLD * face.build_face(),
        "deck": FACE_TO_WORLD * face.build_deck(),
        "glass": FACE_TO_WORLD * purchased_parts.build_panel_glass(),
        "board": FACE_TO_WORLD * purchased_parts.build_panel_board(),
        "headers": FACE_TO_WORLD * purchased_parts.build_pin_headers(),
        "pico": FACE_TO_WORLD * purchased_parts.build_pico(),
        "plug": FACE_TO_WORLD * purchased_parts.build_usb_plug(),
        "holder": base.HOLDER_LOCATION * purchased_parts.build_battery_holder(),
        "rocker": base.ROCKER_LOCATION * purchased_parts.build_rocker_switch(),
        "socket": base.USB_SOCKET_LOCATION * purchased_parts.build_usb_socket(),
    }
    for key in layout.KEYS:
        key_location = get_key_location(key)
        parts[f"cap {key.name}"] = key_location * face.build_cap(key)
        parts[f"switch {key.name}"] = key_location * purchased_parts.build_key_switch()
        parts[f"solder {key.name}"] = key_location * purchased_parts.build_solder_clearance()
    clips = [FACE_TO_WORLD * face.build_clip(x, y) for x, y in layout.CLIP_SCREW_POSITIONS]
    feet = translate_copies(purchased_parts.build_foot(), layout.FOOT_POSITIONS)
    return parts | _number_parts("clip", clips) | _number_parts("foot", feet) | _build_screws()


def _number_parts(prefix: str, parts: list[Part]) -> PartsByName:
    """Return `parts` under the names "`prefix` 1", "`prefix` 2" and so on."""
    return {f"{prefix} {number}": part for number, part in enumerate(parts, start=1)}


def _build_screws() -> PartsByName:
    """Return all the screws, each named after the part that it fastens."""
    screw = purchased_parts.build_screw()
    screws: PartsByName = {}
    for part_name, positions, oriented_screw in (
        ("face", layout.FACE_SCREW_POSITIONS, screw),
        ("deck", layout.DECK_SCREW_POSITIONS, flip_shape(screw, face.DECK_SCREW_HEAD_Z)),
        ("clip", layout.CLIP_SCREW_POSITIONS, flip_shape(screw, face.CLIP_SCREW_HEAD_Z)),
    ):
        copies = [FACE_TO_WORLD * copy for copy in translate_copies(oriented_screw, positions)]
        screws |= _number_parts(f"screw {part_name}", copies)
    door_screw = flip_shape(screw, -dims.SHEET_THICKNESS)
    door_screws = translate_copies(door_screw, layout.DOOR_SCREW_POSITIONS)
    return screws | _number_parts("screw door", door_screws)


@cache
def build_printable_parts() -> PartsByName:
    """Return each distinct printed part by its file name, oriented for printing."""
    parts = build_assembly()
    turn_face_down = Rot(180, 0, 0) * FACE_TO_WORLD.inverse()
    oriented_parts = {
        "base": parts["base"],
        "door": parts["door"],
        "face": turn_face_down * parts["face"],
        "deck": turn_face_down * parts["deck"],
        "clip": turn_face_down * parts["clip 1"],
        "cap-answer": turn_face_down * parts["cap key1"],
        "cap-back": turn_face_down * parts["cap back"],
        "cap-menu": turn_face_down * parts["cap menu"],
    }
    return {name: _center_on_bed(part) for name, part in oriented_parts.items()}


def _center_on_bed(part: Part) -> Part:
    """Return `part` centred on the z axis, with its lowest point at z = 0."""
    bounds = part.bounding_box()
    return Pos(-bounds.center().X, -bounds.center().Y, -bounds.min.Z) * part
