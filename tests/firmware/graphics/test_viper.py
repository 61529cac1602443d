"""Tests that MicroPython draws the reference images, with and without viper."""

import subprocess

import pytest

from spadille_host.firmware_build.font_compiler import build_font_assets
from spadille_host.firmware_build.minifier import load_symbol_map
from spadille_host.firmware_build.sources import FIRMWARE_PACKAGE_DIRECTORY
from spadille_host.sim.micropython_install import get_micropython_path, get_native_architecture
from support.reference_renderer import (
    build_render_script,
    compute_checksums,
    generate_views,
    render_reference_image,
)


@pytest.mark.skipif(get_native_architecture() is None, reason="this MicroPython has no viper")
def test_viper_source_on_64_bits_draws_reference_images(tmp_path):
    views = list(generate_views(1, 24))
    for name, data in build_font_assets().items():
        (tmp_path / name).write_bytes(data)
    script = build_render_script(views, 'read_asset = lambda name: open(name, "rb").read()')
    (tmp_path / "render.py").write_text(script, encoding="utf-8")
    output = subprocess.check_output(
        [get_micropython_path(), "-X", "heapsize=8M", "render.py"],
        cwd=tmp_path,
        env={"MICROPYPATH": str(FIRMWARE_PACKAGE_DIRECTORY.parent)},
        text=True,
    )
    assert output.split() == compute_checksums(views)


def test_bytecode_only_bundle_draws_reference_images(start_device):
    views = list(generate_views(1, 12))
    header = """
import spadille_bundle
from spadille.graphics.rasterizer import has_viper
output = [has_viper]
print = output.append
"""
    footer = """
with open("/output", "w") as file:
    file.write(" ".join(map(str, output)))
"""
    script = load_symbol_map().translate_script(header + build_render_script(views) + footer)
    device = start_device({"/main.py": script.encode()}, viper=False, heap_kb=4000)
    assert device.files()["/output"].decode().split() == ["False", *compute_checksums(views)]


def test_firmware_without_viper_shows_reference_image(start_device):
    device = start_device(viper=False)
    assert device.panel.picture == render_reference_image(device.view())
    device.press("New table")
    assert device.panel.picture == render_reference_image(device.view())
