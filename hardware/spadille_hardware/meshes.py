# pyright: reportMissingImports=false
"""Conversion of solids to triangle meshes, and tests of whether a mesh can be printed."""

from math import radians, sin

import numpy as np
import pyvista
from build123d import Part

from . import dimensions as dims

# Measured from the vertical: 45 degrees, plus 1 for the flat facets that approximate a cone.
MAX_OVERHANG_DEGREES = 46
_BED_TOLERANCE_MM = 0.01  # a triangle this close to z = 0 lies on the printer's bed
_MIN_HORIZONTAL_NORMAL_Z = 0.999


def build_mesh(part: Part) -> pyvista.PolyData:
    """Return the surface of `part` as triangles, with coincident vertices merged."""
    vertices, triangles = part.tessellate(tolerance=0.02, angular_tolerance=0.15)
    mesh = pyvista.PolyData.from_regular_faces([tuple(vertex) for vertex in vertices], triangles)
    return mesh.clean(tolerance=1e-4, absolute=True)


def is_watertight(mesh: pyvista.PolyData) -> bool:
    """Return whether every edge of `mesh` joins exactly two triangles."""
    return mesh.n_open_edges == 0


def find_unsupported_points(mesh: pyvista.PolyData) -> list[tuple[float, ...]]:
    """Return the centre of each triangle of `mesh` that overhangs and is not part of a bridge."""
    centers = mesh.cell_centers().points
    downward_components = -mesh.cell_normals[:, 2]  # 1 for a triangle that faces straight down
    is_too_steep = downward_components > sin(radians(MAX_OVERHANG_DEGREES))
    is_overhang = is_too_steep & (centers[:, 2] > _BED_TOLERANCE_MM)
    overhangs = zip(centers[is_overhang], downward_components[is_overhang], strict=True)
    points = []
    for center, downward_component in overhangs:
        is_horizontal = downward_component >= _MIN_HORIZONTAL_NORMAL_Z
        if not (is_horizontal and _is_on_bridge(mesh, center)):
            points.append(tuple(center.round(1).tolist()))
    return points


def _is_on_bridge(mesh: pyvista.PolyData, point: np.ndarray) -> bool:
    """Return whether the layer below `point` has opposite walls within MAX_BRIDGE_LENGTH."""
    origin = point - (0, 0, 0.1)

    def measure_wall_distance(direction: np.ndarray) -> float:
        hits, _ = mesh.ray_trace(origin, origin + direction * dims.MAX_BRIDGE_LENGTH)
        return min((float(np.linalg.norm(hit - origin)) for hit in hits), default=np.inf)

    return any(
        measure_wall_distance(axis) + measure_wall_distance(-axis) <= dims.MAX_BRIDGE_LENGTH
        for axis in (np.array([1, 0, 0]), np.array([0, 1, 0]))
    )
