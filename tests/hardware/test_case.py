"""The CAD model of the case, and the checks that run on it. These tests need the cad extra."""

import pytest

build123d = pytest.importorskip("build123d", reason="needs the cad extra")
pyvista = pytest.importorskip("pyvista", reason="needs the cad extra")

import make  # noqa: E402
from spadille.graphics.box import SCREEN_WIDTH  # noqa: E402
from spadille.ui.key_codes import ANSWER_KEY_COUNT, KEY_WIDTH  # noqa: E402
from spadille_hardware import checks  # noqa: E402
from spadille_hardware.assembly import build_assembly, build_printable_parts  # noqa: E402
from spadille_hardware.meshes import build_mesh, is_watertight  # noqa: E402
from spadille_hardware.shapes import build_box  # noqa: E402

PIXEL_PITCH_MM = 0.212


def test_printed_parts_are_watertight():
    assert list(checks.find_invalid_solids(build_printable_parts())) == []


def test_printed_parts_need_no_supports():
    assert list(checks.find_overhangs(build_printable_parts())) == []


def test_assembled_parts_do_not_collide():
    assert list(checks.find_collisions(build_assembly())) == []


def test_keys_panel_and_bootsel_are_unobstructed():
    assert list(checks.find_obstructions(build_assembly())) == []


@pytest.mark.parametrize("key_index", range(ANSWER_KEY_COUNT))
def test_modelled_cap_is_centered_under_its_label(key_index):
    label_x = ((key_index + 0.5) * KEY_WIDTH - SCREEN_WIDTH / 2) * PIXEL_PITCH_MM
    cap_x = build_assembly()[f"cap key{key_index + 1}"].bounding_box().center().X
    assert cap_x == pytest.approx(label_x, abs=1)


def test_exported_files_are_watertight_and_match_part_volumes(tmp_path, monkeypatch):
    monkeypatch.setattr(make, "HARDWARE_DIRECTORY", tmp_path)
    make.write_case_files()
    for name, part in build_printable_parts().items():
        mesh = pyvista.read(tmp_path / f"build/{name}.stl")
        assert is_watertight(mesh)
        assert mesh.volume == pytest.approx(part.volume, rel=0.01)
        solid = build123d.import_step(tmp_path / f"build/{name}.step")
        assert solid.volume == pytest.approx(part.volume, rel=0.001)


def test_mesh_with_missing_triangle_is_not_watertight():
    closed_mesh = build_mesh(build_box(5, 5, 0, 5))
    remaining_triangles = closed_mesh.regular_faces[1:]
    open_mesh = pyvista.PolyData.from_regular_faces(closed_mesh.points, remaining_triangles)
    assert is_watertight(closed_mesh)
    assert not is_watertight(open_mesh)


@pytest.mark.parametrize(
    ("part", "needs_support"),
    [
        (build_box(4, 4, 0, 5) + build_box(10, 10, 5, 7), True),
        (build_box(40, 5, 0, 7) - build_box(30, 5, 0, 5), True),
        (build_box(40, 5, 0, 7) - build_box(10, 5, 0, 5), False),
        (build123d.Pos(0, 0, 1) * build123d.Cone(2, 10, 2), True),
        (build123d.Pos(0, 0, 5) * build123d.Cone(2, 10, 10), False),
    ],
    ids=["shelf", "long bridge", "short bridge", "flat cone", "steep cone"],
)
def test_overhang_check_accepts_only_short_bridges_and_steep_slopes(part, needs_support):
    assert bool(list(checks.find_overhangs({"part": part}))) == needs_support


def test_collision_check_names_both_parts():
    parts = build_assembly()
    raised_holder = build123d.Pos(0, 0, 20) * parts["holder"]
    errors = checks.find_collisions({"holder": raised_holder, "board": parts["board"]})
    assert list(errors) == ["holder cuts board"]


def test_obstruction_check_reports_floor_that_covers_bootsel():
    parts = build_assembly() | {"floor": build_assembly()["door"]}
    assert list(checks.find_obstructions(parts)) == ["floor is in the way of BOOTSEL"]
