"""Tests the renderer on CPython against images that Pillow draws."""

import random

import pytest
from PIL import Image

from spadille.graphics.box import (
    ALIGN_CENTER,
    ALIGN_LEFT,
    FONT_QUESTION,
    FONT_SMALL,
    STYLE_INVERSE,
    Box,
)
from spadille.graphics.renderer import Renderer
from spadille_host.firmware_build.font_compiler import build_font_assets, load_fonts
from support.reference_renderer import (
    build_render_script,
    compute_checksums,
    generate_views,
    render_reference_image,
)


@pytest.fixture
def renderer():
    return Renderer(load_fonts())


def run_render_script(views, capsys):
    script = build_render_script(views, asset_reader_code="")
    exec(script, {"read_asset": build_font_assets().__getitem__})
    return capsys.readouterr().out.split()


@pytest.mark.parametrize("seed", range(4))
def test_sending_dirty_regions_produces_reference_image(seed, capsys):
    views = list(generate_views(seed, 8))
    assert run_render_script(views, capsys) == compute_checksums(views)


def test_render_rows_matches_any_part_of_reference_image(renderer):
    rng = random.Random(1)
    for view in generate_views(9, 6):
        renderer.update_view(view)
        reference_image = Image.frombytes("1", (400, 300), render_reference_image(view))
        for _ in range(30):
            left, right = sorted(rng.choices(range(50), k=2))
            top = rng.randrange(300)
            bottom = min(top + rng.randrange(48), 299)
            expected = reference_image.crop((8 * left, top, 8 * right + 8, bottom + 1))
            assert renderer.render_rows(left, right, top, bottom) == expected.tobytes()


def test_plan_view_leaves_displayed_view_unchanged(renderer):
    first_view, second_view, third_view = generate_views(5, 3)
    renderer.update_view(first_view)
    plan = renderer.plan_view(second_view)
    renderer.plan_view(third_view)
    assert renderer.displayed_view == first_view
    assert renderer.plan_view(second_view) == plan


def test_apply_plan_compares_again_if_displayed_view_changed(renderer):
    rule = Box(0, 10, 400, 1, FONT_SMALL, "", STYLE_INVERSE)
    plan = renderer.plan_view([rule])
    renderer.update_view([rule, Box(0, 200, 8, 1, FONT_SMALL, "", STYLE_INVERSE)])
    assert renderer.apply_plan(plan) == [(0, 0, 200, 200)]


def test_apply_plan_discards_rows_of_previous_view(renderer):
    plan = renderer.plan_view([Box(0, 0, 8, 1, FONT_SMALL, "", STYLE_INVERSE)])
    assert renderer.render_rows(0, 0, 0, 0) == b"\xff"
    renderer.apply_plan(plan)
    assert renderer.render_rows(0, 0, 0, 0) == b"\x00"


def test_reordered_view_has_no_dirty_region(renderer):
    (view,) = generate_views(6, 1)
    renderer.update_view(view)
    assert renderer.update_view(view[::-1]) == []


def test_dirty_region_covers_only_the_ink_of_a_box(renderer):
    view = [Box(0, 100, 400, 40, FONT_QUESTION, "H", ALIGN_LEFT)]
    assert renderer.update_view(view) == [(0, 2, 108, 131)]


def test_adjacent_boxes_share_a_region_and_distant_boxes_do_not(renderer):
    header = Box(0, 0, 400, 20, FONT_SMALL, "Hand 14", ALIGN_LEFT)
    labels = [Box(80 * key, 260, 80, 20, FONT_SMALL, "Anna", ALIGN_CENTER) for key in range(5)]
    assert len(renderer.update_view([header, *labels])) == 2


def test_view_with_more_runs_than_the_limit_is_sent_completely(capsys):
    rules = [Box(y, y, 9 + y % 70, 1, FONT_SMALL, "", STYLE_INVERSE) for y in range(0, 300, 2)]
    assert run_render_script([rules], capsys) == compute_checksums([rules])
