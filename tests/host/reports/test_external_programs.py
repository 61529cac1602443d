"""The reports as spreadsheet programs and a browser open them."""

import datetime
import io
import shutil
import subprocess

import openpyxl
import pytest

from spadille.session import table_events
from spadille_host.reports.csv_writer import render_csv
from spadille_host.reports.table import Table
from spadille_host.reports.xlsx_writer import render_xlsx
from support.browser import launch_chromium
from support.sample_sessions import (
    SPECIAL_NAMES,
    create_two_hand_session,
    parse_csv,
    render_session,
)


@pytest.fixture
def special_names_session(tmp_path):
    """A session with the totals +11, −19, +11 and −3, which a fifth player then joins."""
    driver = create_two_hand_session(
        tmp_path, player_names=SPECIAL_NAMES[:4], worth=2500, currency="kr"
    )
    driver.save_session(table_events.add_player(driver.session, SPECIAL_NAMES[4], 0))
    return driver


@pytest.mark.skipif(not shutil.which("soffice"), reason="no LibreOffice")
@pytest.mark.parametrize(
    ("output_format", "import_options"),
    [
        ("csv", ["--infilter=CSV:44,34,76,1,,2057,false,true"]),
        ("csv-semicolon", ["--infilter=CSV:59,34,76,1,,1030,false,true"]),  # Danish
        ("xlsx", []),
    ],
)
def test_spreadsheet_in_libreoffice_has_expected_cells(
    tmp_path, special_names_session, output_format, import_options
):
    path = tmp_path / f"evening.{output_format.split('-')[0]}"
    path.write_bytes(render_session(special_names_session, output_format))
    profile_option = f"-env:UserInstallation={(tmp_path.parent / 'libreoffice').as_uri()}"
    convert_options = ["--convert-to", "xlsx", "--outdir", tmp_path / "opened", path]
    subprocess.run(
        ["soffice", profile_option, "--headless", *import_options, *convert_options],
        check=True,
        timeout=200,
    )
    sheet = openpyxl.load_workbook(tmp_path / "opened" / "evening.xlsx").worksheets[0]
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    headings, _, last_row = sheet.values
    cells = dict(zip([heading.removeprefix("'") for heading in headings], last_row, strict=True))
    assert [cells[f"{name} total"] for name in SPECIAL_NAMES] == [11, -19, 11, -3, 0]
    assert cells["<b>Bo</b> (kr)"] == -4.75
    assert cells["Date"] == datetime.datetime(2027, 1, 5)


def test_render_xlsx_freezes_header_and_writes_plain_text():
    texts = [*SPECIAL_NAMES, "<r>x</r>", "007", "http://x"]
    data = render_xlsx([Table("a/b", texts, [[-7] * len(texts)])])
    sheet = openpyxl.load_workbook(io.BytesIO(data)).worksheets[0]
    assert sheet.freeze_panes == "A2"
    assert [(cell.value, cell.data_type) for cell in sheet[1]] == [(text, "s") for text in texts]
    assert sheet["A2"].value == -7


@pytest.mark.parametrize("text", ["=1+1", " +1", "-x", "@a", "007", "1/2", "12345e678901", "TRUE"])
def test_render_csv_escapes_text_that_resembles_formula_or_number(text):
    data = render_csv(Table("", ["a", "b"], [[text, -7]]))
    assert parse_csv(data) == [{"a": "'" + text, "b": "-7"}]


def test_html_in_chromium_renders_and_prints(tmp_path, special_names_session):
    path = tmp_path / "evening.html"
    path.write_bytes(render_session(special_names_session, "html", "da"))
    with launch_chromium() as browser:
        page = browser.new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert page.locator(".sheet th.account").all_inner_texts() == list(SPECIAL_NAMES)
        assert page.locator(".totals .account").all_inner_texts()[:2] == ["+11", "−19"]
        assert "−4,75 kr" in page.inner_text(".standings")
        assert page.locator("polyline").count() == 4
        assert requests == [path.as_uri()]
        assert page.pdf().startswith(b"%PDF")


def test_html_with_large_totals_does_not_overflow_cells(tmp_path):
    driver = create_two_hand_session(tmp_path, options={"game": 999})
    count_overflows_script = (
        "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    )
    with launch_chromium() as browser:
        page = browser.new_page(viewport={"width": 688, "height": 1000})  # A4 within its margins
        page.emulate_media(media="print")
        page.set_content(render_session(driver, "html").decode())
        assert page.eval_on_selector_all("td.account, html", count_overflows_script) == 0
