"""Tests of reading CSV and XLSX files: encodings, layouts, dates, numbers and limits."""

import io
import zipfile
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest

from spadille_host.errors import UserError
from spadille_host.paper_import.ambiguities import AmbiguityError
from spadille_host.paper_import.row_parser import parse_spreadsheet
from spadille_host.paper_import.spreadsheet_reader import MAX_UNPACKED_BYTES

SESSION_DATE = date(2027, 1, 5)
EXPECTED_ROWS = [
    (SESSION_DATE, "Søren Ærø", Decimal("1200.5")),
    (SESSION_DATE, "Jürgen", Decimal("-1200.5")),
]
GERMAN_CSV = "Datum;Name;Ergebnis\r\n05.01.2027;Søren Ærø;1200,5\r\n05.01.2027;Jürgen;-1200,5\r\n"
FILE_VARIANTS = {
    "clean": "date,name,total\n2027-01-05,Søren Ærø,1200.5\n2027-01-05,Jürgen,-1200.5\n",
    "German": GERMAN_CSV,
    "Excel's CSV": GERMAN_CSV.encode("cp1252"),
    "Excel's UTF-8": GERMAN_CSV.encode("utf-8-sig"),
    "Excel's Unicode text": GERMAN_CSV.replace(";", "\t").encode("utf-16"),
    "title and gaps": "Kortklubben, 2027\n\n;;\n DATO ;NAVN;I ALT\n\n5/1-27;Søren Ærø;+1.200,50\n"
    ";;\n5/1-27; Ju\u0308rgen ;÷1.200,50\n;I alt;0\n",
    "date written once": "Navn;Dato;Point\nSøren Ærø;5. januar 2027;1 200,5\nJürgen;;1200,5-",
    "date as a title": "Tirsdag den 5. januar 2027\nNavn;Sum\nSøren Ærø;1200,5\nJürgen;(1200,5)",
    "quoted commas": 'dato,navn,sum\n5.1.27,Søren Ærø,"1200,5"\n5.1.27,Jürgen,"−1200,5"',
    "no header": "5.1.2027;Søren Ærø;1200,5\n5.1.2027;Jürgen;-1200,5",
    "two names": "Datum;Vorname;Name;Punkte\n5.1.27;Søren;Ærø;1200,5\n5.1.27;Jürgen;;-1200,5",
    "a column a date": "Navn;5.1.2027;12.1.27;Sum\nSøren Ærø;1200,5;;1200,5\nJürgen;-1200,5;-;0",
}


def parse_rows(content, **answers):
    """Parse `content`, which is text or bytes, into (date, player name, total) tuples."""
    if isinstance(content, str):
        content = content.encode()
    results = parse_spreadsheet(content, answers, find_game_name=lambda title: None).results
    return [(result.date, result.player_name, result.total) for result in results]


def build_workbook(*sheets, **cells):
    """Return an XLSX file with the rows of `sheets`. `cells` sets cells of the last by address."""
    workbook = openpyxl.Workbook()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    for cell_address, value in cells.items():
        workbook.worksheets[-1][cell_address] = value
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def build_csv(date_text="2027-01-05", total="1"):
    """Return a CSV file with a header and one result."""
    return f"date;name;total\n{date_text};Anna;{total}\n"


@pytest.mark.parametrize("variant_name", FILE_VARIANTS)
def test_parse_gives_same_rows_for_every_file_variant(variant_name):
    assert parse_rows(FILE_VARIANTS[variant_name]) == EXPECTED_ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "name", ["Åse", "Bjørn", "Ærø", "Weiß", "Ö", "Jörg Müßig", "André", "O’Neil"]
)
def test_parse_detects_encoding_from_one_non_ascii_letter(name, encoding):
    assert parse_rows(f"5.1.2027;{name};0".encode(encoding)) == [(SESSION_DATE, name, 0)]


def test_parse_reads_all_sheets_and_native_dates_of_workbook():
    header = ["Dato", "Navn", "Resultat"]
    content = build_workbook(
        [["Klubben"], [], header, [datetime(2027, 1, 5), "Søren Ærø", 1200.4 + 0.1]],
        [["Husk kaffe"]],
        [header, ["05.01.2027", "Jürgen", "-1200,5"]],
    )
    assert parse_rows(content) == EXPECTED_ROWS
    assert "is left out" in parse_spreadsheet(content, {}, str).warnings[0].translate("en")


@pytest.mark.parametrize(
    "date_text",
    [
        "2027/1/5",
        "20270105",
        "46392",
        "5. jan. 2027",
        "5 Jan 27",
        "January 5th, 2027",
        "Di., 05.01.2027",
        "5/1 2027",
        "Dienstag, den 5. Jänner 2027",
        "2027-01-05 19:30:00",
        "2027-01-05T00:00",
        "d. 5. 1. 2027",
    ],
)
def test_parse_accepts_unambiguous_date(date_text):
    assert parse_rows(build_csv(date_text))[0][0] == SESSION_DATE


@pytest.mark.parametrize(
    ("content", "question_id", "expected_choices"),
    [
        (build_csv("05/01/2027"), "dates", {"dmy": SESSION_DATE, "mdy": date(2027, 5, 1)}),
        (build_csv("05-01-2027"), "dates", {"dmy": SESSION_DATE, "mdy": date(2027, 5, 1)}),
        (build_csv("19-01-27"), "dates", {"dmy": date(2027, 1, 19), "ymd": date(2019, 1, 27)}),
        (build_csv(total="1.250"), "decimals", {"comma": 1250, "point": Decimal("1.25")}),
    ],
)
def test_ambiguous_cell_raises_question_until_answered(content, question_id, expected_choices):
    with pytest.raises(AmbiguityError) as raised:
        parse_rows(content)
    assert (raised.value.question_id, raised.value.choices) == (question_id, expected_choices)
    assert raised.value.message.startswith("Row 2")
    for answer, value in expected_choices.items():
        assert value in parse_rows(content, **{question_id: answer})[0]


@pytest.mark.parametrize("total", ["1.200E+03", "1,200E+03"])
def test_separator_before_exponent_is_decimal_mark(total):
    assert parse_rows(build_csv(total=total))[0][2] == 1200


def test_ambiguity_is_resolved_by_another_row():
    assert parse_rows(build_csv("05/01/2027", "1.250") + "19/01/2027;Bo;2,5")[0] == (
        SESSION_DATE,
        "Anna",
        1250,
    )


def test_two_total_columns_raise_question_until_answered():
    content = "Datum;Name;Punkte;Gesamt\n5.1.27;Anna;3;40"
    with pytest.raises(AmbiguityError):
        parse_rows(content)
    assert parse_rows(content, column="punkte") == [(SESSION_DATE, "Anna", 3)]


@pytest.mark.parametrize(
    ("content", "expected_error"),
    [
        ("", "holds no results"),
        ("date;name;total\n", "holds no results"),
        ("navn;resultat\nAnna;3", "these totals have no date"),
        ("Dear Anna", "columns were not found"),
        (build_csv("31.02.2027"), "Row 2: “31.02.2027” is not a date"),
        (build_csv("5. januar"), "is not a date"),
        (build_csv() + "32.1.2027\n;Bo;2", "“32.1.2027” is not a date"),
        ("5.1.27\nNavn;Sum\nAnna;0\n32.1.27\nBo;0", "“32.1.27” is not a date"),
        ("Navn;5.1.2027;32.1.2027\nAnna;1;2", "“32.1.2027” is not a date"),
        (build_csv(""), "Row 2 has no date"),
        (build_csv("19/01/2027") + "01/19/2027;Bo;1", "Row 3: “01/19/2027” has its day and month"),
        (build_csv(total="12 kr"), "“12 kr” is not a number"),
        (build_csv(total="1e99"), "is not a number"),
        (build_csv(total="1,5") + "2027-01-05;Bo;1.5", "another decimal mark"),
        ("date,name,total\n2027-01-05,Anna,12,5", "decimal comma had split"),
        (build_csv() + "2027-01-05;;4", "Row 3 has a total but no name"),
        ("Dato;Navn;Sum;Navn;Sum\n5.1.27;Anna;1;Bo;2", "below one another"),
        (build_csv() + "2027-01-05;Anna;2\n" * 20, "not each hand"),
        (
            build_csv() + "5.1.27;ANNA;2\n" * 10 + "5.1.2027;anna;2\n" * 10,
            "Anna has over 20 results",
        ),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it from your spreadsheet as XLSX"),
        (build_workbook([["a"]])[:-100], "no readable CSV or XLSX"),
        (
            build_workbook([["date", "name", "total"], [SESSION_DATE, "Anna", "#REF!"]]),
            "“#REF!” is not a number",
        ),
        (
            build_workbook([["date", "name", "total"]], XFD1048576=1),
            "reaches to the cell XFD1048576",
        ),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_invalid_file_reports_cause(content, expected_error):
    with pytest.raises(UserError) as raised:
        parse_rows(content)
    assert expected_error in raised.value.message


def test_parse_stops_at_first_result_over_round_limit():
    csv_at_limit = build_csv() + "2027-01-05;Anna;2\n" * 19
    assert len(parse_rows(csv_at_limit)) == 20
    with pytest.raises(UserError, match="not each hand"):
        parse_rows(csv_at_limit + "2027-01-05;Anna;2\n2027-01-05;;4")


def test_header_search_stops_after_1000_filled_rows():
    filler_rows = "Kaffe;og;kage\n;;\n" * 1000
    assert parse_rows(filler_rows + build_csv()) == parse_rows(build_csv())
    with pytest.raises(UserError, match="columns were not found"):
        parse_rows(filler_rows + "Te;og;boller\n" + build_csv())


def test_long_sheet_without_header_is_skipped():
    content = build_workbook(
        [["Coffee"]] * 1100, [["date", "name", "total"], [SESSION_DATE, "Anna", 3]]
    )
    assert parse_rows(content) == [(SESSION_DATE, "Anna", 3)]


def test_workbook_over_unpacked_size_limit_is_rejected():
    file = io.BytesIO(build_workbook([["date"]]))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet9.xml", bytes(MAX_UNPACKED_BYTES))
    with pytest.raises(UserError, match="unpacks to over 100 MB"):
        parse_rows(file.getvalue())
