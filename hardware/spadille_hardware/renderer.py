# pyright: reportMissingImports=false
"""Off-screen rendering of coloured meshes, with a soft shadow on a plain background."""

from dataclasses import dataclass, field
from math import cos, radians, sin

import numpy as np
import pyvista
from PIL import Image, ImageDraw, ImageFilter, ImageFont

IMAGE_WIDTH = 1200
IMAGE_HEIGHT = 800
IMAGE_SIZE = (IMAGE_WIDTH, IMAGE_HEIGHT)
ASPECT_RATIO = IMAGE_WIDTH / IMAGE_HEIGHT
OVERSAMPLING_FACTOR = 3

BACKGROUND_COLOR = "#f7f5f0"
SHADOW_COLOR = "#3c3a34"
SHADOW_OPACITY = 0.55
EDGE_COLOR = "#14201b"
# The key is a light's position relative to the camera.
LIGHT_INTENSITIES = {(-0.6, 0.9, 1): 0.5, (1, 0.1, 0.6): 0.27, (0, -0.6, 1): 0.18}

# Options that stop `Plotter.add_mesh` from moving the camera and from rendering.
_NO_UPDATE = {"reset_camera": False, "render": False}


@dataclass
class SceneObject:
    """A mesh whose `material` is a colour or a texture."""

    mesh: pyvista.PolyData
    material: str | Image.Image


@dataclass
class Scene:
    """The objects in a picture, and the direction from which the camera sees them.

    Attributes:
        azimuth_degrees: The camera's angle to the right of the front.
        elevation_degrees: The camera's angle above the horizontal.
        labels: Texts to draw, each centred on a point in the scene.
    """

    objects: list[SceneObject]
    azimuth_degrees: float
    elevation_degrees: float
    labels: dict[str, np.ndarray] = field(default_factory=dict)


def render_scene(scene: Scene) -> Image.Image:
    """Return a picture of `scene`. It has a shadow unless the camera looks from below."""
    window_size = [length * OVERSAMPLING_FACTOR for length in IMAGE_SIZE]
    plotter = pyvista.Plotter(off_screen=True, window_size=window_size, lighting="none")
    # Oversampling smooths the edges instead, which is much faster without a graphics card.
    plotter.disable_anti_aliasing()
    vertices = np.vstack([item.mesh.points for item in scene.objects])
    _position_camera(plotter, scene, vertices)

    picture = Image.new("RGB", IMAGE_SIZE, BACKGROUND_COLOR)
    if scene.elevation_degrees > 0:
        shadow_mask = _render_shadow_mask(plotter, scene, floor_z=vertices[:, 2].min())
        picture.paste(SHADOW_COLOR, mask=shadow_mask)
    _add_lights(plotter)
    _add_objects(plotter, scene)
    foreground = _capture_image(plotter)
    picture.paste(foreground, mask=foreground)
    _draw_labels(picture, plotter, scene)
    plotter.close()
    return picture


def _position_camera(plotter: pyvista.Plotter, scene: Scene, vertices: np.ndarray) -> None:
    """Place the camera in the direction that `scene` gives, so that all `vertices` are in view."""
    azimuth = radians(scene.azimuth_degrees)
    elevation = radians(scene.elevation_degrees)
    towards_camera = np.array(
        [sin(azimuth) * cos(elevation), -cos(azimuth) * cos(elevation), sin(elevation)]
    )
    right = np.array([cos(azimuth), sin(azimuth), 0])
    up = np.cross(towards_camera, right)
    camera_axes = np.array([right, up, towards_camera])

    camera_coordinates = vertices @ camera_axes.T
    center = (camera_coordinates.min(axis=0) + camera_coordinates.max(axis=0)) / 2
    width, height, _ = np.ptp(camera_coordinates, axis=0)
    focal_point = center @ camera_axes - 0.02 * height * up  # lowered to include the shadow
    distance = 4.8 * max(height, width / ASPECT_RATIO)
    plotter.camera_position = [focal_point + distance * towards_camera, focal_point, up]
    plotter.camera.view_angle = 15


def _render_shadow_mask(plotter: pyvista.Plotter, scene: Scene, floor_z: float) -> Image.Image:
    """Return the blurred silhouette of `scene` flattened onto the plane at `floor_z`."""
    flattened = pyvista.merge([item.mesh for item in scene.objects], merge_points=False)
    flattened.points[:, 2] = floor_z
    plotter.add_mesh(flattened, color="black", **_NO_UPDATE)
    silhouette = _capture_image(plotter).getchannel("A")
    plotter.clear_actors()
    blurred = silhouette.filter(ImageFilter.GaussianBlur(14))
    return blurred.point(lambda alpha: alpha * SHADOW_OPACITY)


def _add_lights(plotter: pyvista.Plotter) -> None:
    for position, intensity in LIGHT_INTENSITIES.items():
        light = pyvista.Light(position=position, light_type="camera light", intensity=intensity)
        plotter.add_light(light)


def _add_objects(plotter: pyvista.Plotter, scene: Scene) -> None:
    """Add the meshes of `scene`, with lines on sharp edges to separate dark parts visually."""
    for item in scene.objects:
        if isinstance(item.material, str):
            plotter.add_mesh(
                item.mesh,
                color=item.material,
                ambient=0.36,
                specular=0.2,
                specular_power=18,
                smooth_shading=True,
                split_sharp_edges=True,
                **_NO_UPDATE,
            )
        else:
            texture = pyvista.Texture(np.asarray(item.material))
            texture.interpolate = True
            plotter.add_mesh(item.mesh, texture=texture, lighting=False, **_NO_UPDATE)
    edges = [item.mesh.extract_feature_edges(40, boundary_edges=False) for item in scene.objects]
    all_edges = pyvista.merge([lines for lines in edges if lines.n_points], merge_points=False)
    plotter.add_mesh(all_edges, color=EDGE_COLOR, opacity=0.45, line_width=3, **_NO_UPDATE)


def _draw_labels(picture: Image.Image, plotter: pyvista.Plotter, scene: Scene) -> None:
    """Draw each label of `scene` in a white box on `picture`."""
    draw = ImageDraw.Draw(picture)
    font = ImageFont.load_default(24)
    projection = plotter.camera.GetCompositeProjectionTransformMatrix(ASPECT_RATIO, 0, 1)
    for text, point in scene.labels.items():
        x, y, _, w = projection.MultiplyPoint((*point, 1))  # homogeneous coordinates
        pixel = (IMAGE_WIDTH * (1 + x / w) / 2, IMAGE_HEIGHT * (1 - y / w) / 2)
        left, top, right, bottom = draw.textbbox(pixel, text, font, anchor="mm")
        padded_box = (left - 7, top - 5, right + 7, bottom + 5)
        draw.rounded_rectangle(padded_box, radius=6, fill="white", outline="#555555")
        draw.text(pixel, text, "black", font, anchor="mm")


def _capture_image(plotter: pyvista.Plotter) -> Image.Image:
    """Render `plotter` on a transparent background, and scale the result down to IMAGE_SIZE."""
    plotter.renderer.reset_camera_clipping_range()
    plotter.render()
    pixels = plotter.screenshot(transparent_background=True, return_img=True)
    return Image.fromarray(pixels).resize(IMAGE_SIZE, Image.Resampling.LANCZOS)
