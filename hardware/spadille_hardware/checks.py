# pyright: reportMissingImports=false
"""The checks that the model must pass before it is exported. Each yields a message per error."""

from collections.abc import Collection, Iterator
from itertools import combinations

from build123d import Part, Pos

from . import assembly, layout, meshes, purchased_parts
from . import dimensions as dims
from .assembly import PartsByName
from .shapes import FACE_TO_WORLD

MAX_OVERLAP_CUBIC_MM = 0.01  # two parts that share no more than this only touch


def find_model_errors() -> list[str]:
    """Run every check on the model, and return the error messages."""
    printable_parts = assembly.build_printable_parts()
    assembled_parts = assembly.build_assembly()
    return [
        *find_invalid_solids(printable_parts),
        *find_overhangs(printable_parts),
        *find_collisions(assembled_parts),
        *find_obstructions(assembled_parts),
    ]


def find_invalid_solids(printable_parts: PartsByName) -> Iterator[str]:
    """Yield a message for each of `printable_parts` that is not a single closed solid."""
    for name, part in printable_parts.items():
        is_single_solid = part.is_valid and len(part.solids()) == 1
        if not (is_single_solid and meshes.is_watertight(meshes.build_mesh(part))):
            yield f"{name} is not one watertight solid"


def find_overhangs(printable_parts: PartsByName) -> Iterator[str]:
    """Yield a message for each of `printable_parts` that cannot be printed without supports."""
    for name, part in printable_parts.items():
        if points := meshes.find_unsupported_points(meshes.build_mesh(part)):
            yield f"{name} needs support at {points[0]}"


def find_collisions(parts: PartsByName) -> Iterator[str]:
    """Yield a message for each pair of `parts` that overlap."""
    bounds = {name: part.bounding_box() for name, part in parts.items()}
    for first, second in combinations(parts, 2):
        if bounds[first].overlaps(bounds[second]) and _has_overlap(parts[first], parts[second]):
            yield f"{first} cuts {second}"


def find_obstructions(parts: PartsByName) -> Iterator[str]:
    """Yield a message for each of `parts` that blocks a key, the sliding panel or BOOTSEL."""
    press_movement = FACE_TO_WORLD * Pos(0, 0, -dims.SWITCH_TRAVEL) * FACE_TO_WORLD.inverse()
    for key in layout.KEYS:
        cap_name = f"cap {key.name}"
        pressed_cap = press_movement * parts[cap_name]
        yield from _find_parts_in_space(parts, pressed_cap, f"pressing {key.name}", [cap_name])
    panel_space = FACE_TO_WORLD * purchased_parts.build_panel_clearance()
    yield from _find_parts_in_space(parts, panel_space, "the panel", ["glass", "board"])
    # The door, with the battery holder on it, is removed to reach BOOTSEL.
    bootsel_space = FACE_TO_WORLD * purchased_parts.build_bootsel_clearance()
    yield from _find_parts_in_space(parts, bootsel_space, "BOOTSEL", ["door", "holder"])


def _find_parts_in_space(
    parts: PartsByName, space: Part, space_name: str, ignored_names: Collection[str]
) -> Iterator[str]:
    """Yield a message for each of `parts` that overlaps `space`, except `ignored_names`."""
    space_bounds = space.bounding_box()
    for name, part in parts.items():
        if name in ignored_names:
            continue
        if space_bounds.overlaps(part.bounding_box(optimal=False)) and _has_overlap(space, part):
            yield f"{name} is in the way of {space_name}"


def _has_overlap(first: Part, second: Part) -> bool:
    intersection = first & second
    if not intersection:
        return False
    return sum(solid.volume for solid in intersection.solids()) > MAX_OVERLAP_CUBIC_MM
