# pyright: reportMissingImports=false
"""The scenes in hardware/pictures: views of the device, and the steps of its assembly."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from build123d import Location, Pos

from . import assembly, base, layout, pinout
from . import dimensions as dims
from .colored_parts import (
    GREEN,
    PART_COLORS,
    PICO_TO_WORLD,
    RED,
    NamedObject,
    build_colored_parts,
    get_position,
)
from .meshes import build_mesh
from .renderer import Scene, SceneObject
from .shapes import FACE_TO_WORLD

# Groups of parts, as prefixes of their names.
PANEL_PARTS = ("glass", "board", "headers", "pico")
CLIP_PARTS = ("clip", "screw clip")
DECK_PARTS = ("deck", "switch", "screw deck")
WIRED_FACE_PARTS = ("face", *PANEL_PARTS, *CLIP_PARTS, *DECK_PARTS, "wire")
BASE_PARTS = ("base", "rocker", "socket", "foot")
DOOR_PARTS = ("door", "holder", "screw door")

# The x, y and z axes of the face, as rows of unit vectors in world coordinates.
FACE_AXES = np.array(
    [
        get_position(FACE_TO_WORLD * Pos(*axis)) - get_position(FACE_TO_WORLD)
        for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    ]
)
FACE_NORMAL = FACE_AXES[2]
UP = np.array([0, 0, 1])
NO_OFFSET = np.array([0, 0, 0])


def generate_scenes(screenshot_path: Path) -> Iterator[tuple[str, Scene]]:
    """Yield each picture's file stem and scene. The panel shows `screenshot_path`."""
    parts = build_colored_parts(screenshot_path)
    device = [part.scene_object for part in parts]
    yield "device", Scene(device, azimuth_degrees=18, elevation_degrees=40)
    yield "top", Scene(device, azimuth_degrees=0, elevation_degrees=90 - dims.SLOPE_DEGREES)
    yield "side", Scene(device, azimuth_degrees=90, elevation_degrees=2)
    labels = {
        "Power": get_position(base.ROCKER_LOCATION) + 16 * UP,
        "USB": get_position(base.USB_SOCKET_LOCATION) + 10 * UP,
    }
    yield "rear", Scene(device, azimuth_degrees=155, elevation_degrees=20, labels=labels)
    yield "step-print", _build_print_bed_scene()
    yield from _generate_assembly_scenes(parts)


def _generate_assembly_scenes(parts: list[NamedObject]) -> Iterator[tuple[str, Scene]]:
    """Yield the exploded views in assembly.md."""

    def select_objects(*name_prefixes: str, offset: np.ndarray = NO_OFFSET) -> list[SceneObject]:
        return [
            SceneObject(item.mesh.translate(offset), item.material)
            for name, item in parts
            if name.startswith(name_prefixes)
        ]

    objects = select_objects("deck") + select_objects("switch", offset=18 * FACE_NORMAL)
    yield "step-keys", Scene(objects, azimuth_degrees=20, elevation_degrees=25)

    objects = select_objects("face")
    objects += select_objects(*PANEL_PARTS, offset=-20 * FACE_NORMAL)
    objects += select_objects(*CLIP_PARTS, offset=-42 * FACE_NORMAL)
    yield "step-panel", _turn_face_down(Scene(objects, azimuth_degrees=25, elevation_degrees=35))

    objects = select_objects(*WIRED_FACE_PARTS)
    scene = Scene(objects, azimuth_degrees=0, elevation_degrees=80, labels=_build_wiring_labels())
    yield "step-wires", _turn_face_down(scene)

    objects = select_objects(*BASE_PARTS)
    objects += select_objects(*DOOR_PARTS, offset=np.array([0, -125, 0]))
    yield "step-base", Scene(objects, azimuth_degrees=50, elevation_degrees=45)

    objects = select_objects(*BASE_PARTS, *DOOR_PARTS)
    objects += select_objects(*WIRED_FACE_PARTS, offset=45 * FACE_NORMAL)
    objects += select_objects("cap", "screw face", offset=68 * FACE_NORMAL)
    yield "step-close", Scene(objects, azimuth_degrees=35, elevation_degrees=24)

    objects = [item for name, item in parts if not name.startswith(DOOR_PARTS)]
    labels = {"BOOTSEL is the white button": get_position(PICO_TO_WORLD * Pos(17, 5, 2.5))}
    yield "underside", Scene(objects, azimuth_degrees=180, elevation_degrees=-68, labels=labels)


def _build_wiring_labels() -> dict[str, np.ndarray]:
    """Return a label beside each key and beside each corner pin of the Pico."""
    locations: dict[str, Location] = {}
    for key in layout.KEYS:
        locations[key.name] = assembly.get_key_location(key) * Pos(0, -13, -14)
    for pin in (1, 20, 21, 40):
        x, y = pinout.get_pin_offset_mm(pin)
        locations[f"pin {pin}"] = PICO_TO_WORLD * Pos(1.6 * x, y, 1.5)
    return {text: get_position(location) for text, location in locations.items()}


def _turn_face_down(scene: Scene) -> Scene:
    """Return `scene` with the face level and turned over sideways, as it lies on a workbench."""
    rotation = np.diag([-1, 1, -1]) @ FACE_AXES
    objects = [
        SceneObject(item.mesh.transform(rotation, inplace=False), item.material)
        for item in scene.objects
    ]
    labels = {text: rotation @ point for text, point in scene.labels.items()}
    return Scene(objects, scene.azimuth_degrees, scene.elevation_degrees, labels)


def _build_print_bed_scene() -> Scene:
    """Return every copy of every printed part, side by side in its printing orientation."""
    positions_by_name = {
        "base": [(-85, 60)],
        "face": [(85, 60)],
        "door": [(-85, -60)],
        "deck": [(85, -30)],
        "cap-answer": [(25 + 20 * index, -65) for index in range(5)],
        "cap-back": [(130, -65)],
        "cap-menu": [(150, -65)],
        "clip": [(30 + 24 * index, -95) for index in range(4)],
    }
    colors = PART_COLORS | {"cap-answer": GREEN, "cap-back": RED, "cap-menu": RED}
    objects = [
        SceneObject(build_mesh(part).translate((x, y, 0)), colors[name])
        for name, part in assembly.build_printable_parts().items()
        for x, y in positions_by_name[name]
    ]
    return Scene(objects, azimuth_degrees=10, elevation_degrees=48)
