"""Tests that each number in a file is kept, reported as left out, or the subject of a question."""

import io
import zipfile
from unittest import mock

import pytest

from support.cli import get_error_line
from support.spreadsheets import build_workbook

UNDATED_COLUMN_CSV = "Navn;05.01.2027;?;19.01.2027\nAnna;10;-70;4\nBo;-10;70;-4\n"
UNDATED_CSV = "Spieler;Punkte\nAnna;6\nBo;-6\n"
HANDS_CSV = "05.01.2027\nspil;Anna;Bo;Carl;Dora\n1;4;4;-4;-4\n2;12;-4;-4;-4\n"
RESULTS_SHEET = [
    ["Date", "Table", "Name", "Total"],
    ["2027-01-19", 1, "Anna", 12],
    ["2027-01-19", 1, "Carl", -12],
]


def get_annas_evenings(club):
    return club.get_player_field("evenings")["Anna"]


@pytest.mark.parametrize(
    ("csv_text", "expected_evenings"),
    [
        (
            "Navn;19.01.2027;Ekstra 2.2.2027;I alt\nAnna;12;3;15\nBo;-12;-3;-15",
            {"2027-01-19": 12, "2027-02-02": 3},
        ),
        ("Navn;5/1;12/1-2027\nAnna;12;5\nBo;-12;-5", {"2027-01-05": 12, "2027-01-12": 5}),
        ("Navn;29. dec.;5.1.2027\nAnna;12;5\nBo;-12;-5", {"2026-12-29": 12, "2027-01-05": 5}),
        (";5.1.27;12.1.27\nAnna;12;5\nBo;-12;-5", {"2027-01-05": 12, "2027-01-12": 5}),
        (
            "Navn;Resultat\n19.01.2027\nNavn;Resultat\nAnna;12\nBo;-12\n"
            "Spilleaften 26.01.2027\nAnna;5\nBo;-5",
            {"2027-01-19": 12, "2027-01-26": 5},
        ),
        ("Spielabend am 5. Januar 2027, Tisch 2\nAnna;3\nBo;-3", {"2027-01-05": 3}),
        (
            "Datum;Anna;Bo;Ort\n05.01.2027;10;-10;Krug\n19.01.2027;4;-4;\nSumme;14;-14;",
            {"2027-01-05": 10, "2027-01-19": 4},
        ),
        (";Anna;Bo\n5.1.27;10;-10\n5.1.27;4;-4", {"2027-01-05": 14}),
        ("5.1.27;Anna;Bo\n1;10;-10\n2;4;-4\nSum;14;-14", {"2027-01-05": 14}),
        ("Dato;Anna;Bo\n5.1.27;;\n12.1.27;1;-1", {"2027-01-12": 1}),
        ("Klubben;Vinter\nRunde;Anna;Bo\n5.1.27\n1;2;-2\n2;5;-5\nSum;5;-5", {"2027-01-05": 5}),
        (HANDS_CSV + "Sum;16;0;-8;-8", {"2027-01-05": 16}),
        (HANDS_CSV + "I alt;12;-4;-4;-4", {"2027-01-05": 12}),
    ],
)
def test_layout_gives_every_total_its_date(club, csv_text, expected_evenings):
    assert "add up to" not in club.import_file(csv_text).stdout
    assert get_annas_evenings(club) == expected_evenings
    assert sum(club.get_scores().values()) == 0


def test_column_for_each_player_gives_season_sums(club):
    club.import_file("Datum;Anna;Bo;Carl;Dora\n05.01.2027;10;-10;6;-6\n19.01.2027;4;-4;2;-2")
    assert club.get_scores() == {"Anna": 14, "Bo": -14, "Carl": 8, "Dora": -8}


@pytest.mark.parametrize(
    ("answer", "expected_scores"),
    [
        ("each", {"Anna": 16, "Bo": 0, "Carl": -8, "Dora": -8}),
        ("running", {"Anna": 12, "Bo": -4, "Carl": -4, "Dora": -4}),
    ],
)
def test_hands_without_sum_row_need_answer(club, answer, expected_scores):
    assert "--hands 'each'" in get_error_line(club.import_file(HANDS_CSV))
    club.import_file(HANDS_CSV, "--hands", answer)
    assert club.get_scores() == expected_scores


def test_hands_are_not_subject_to_round_limit(club):
    hands = "".join(f"{number};1;-1\n" for number in range(1, 61))
    club.import_file(f"5.1.27\nNr;Anna;Bo\n{hands}Sum;60;-60")
    assert club.get_scores() == {"Anna": 60, "Bo": -60}


def test_unlabelled_sum_row_needs_answer(club):
    csv_text = "Dato;Anna;Bo\n5.1.27;1;-1\n12.1.27;2;-2\n;3;-3"
    assert "--answer sum-row.1.4 'sum'" in get_error_line(club.import_file(csv_text))
    club.import_file(csv_text, "--answer", "sum-row.1.4", "sum")
    assert club.get_scores() == {"Anna": 3, "Bo": -3}


@pytest.mark.parametrize(("answer", "expected_score"), [("12.1.2027", -56), ("skip", 14)])
def test_undated_column_needs_answer(club, answer, expected_score):
    error_line = get_error_line(club.import_file(UNDATED_COLUMN_CSV))
    assert "Column C" in error_line and "--answer date.1.1.C DATE" in error_line
    club.import_file(UNDATED_COLUMN_CSV, "--answer", "date.1.1.C", answer)
    assert club.get_scores()["Anna"] == expected_score


def test_date_option_applies_to_one_undated_column_only(club):
    csv_text = "Navn;5.1.27;?;??\nAnna;1;2;3\nBo;-1;-2;-3"
    assert "Column D" in get_error_line(club.import_file(csv_text, "--date", "12.1.27"))


def test_undated_totals_take_date_option(club):
    assert "--date DATE" in get_error_line(club.import_file(UNDATED_CSV))
    assert "not a date" in get_error_line(club.import_file(UNDATED_CSV, "--date", "5/1/2027"))
    club.import_file(UNDATED_CSV, "--date", "2027-01-05")
    assert get_annas_evenings(club) == {"2027-01-05": 6}


def test_undated_totals_prompt_until_date_is_valid(club, tmp_path):
    (tmp_path / "week.csv").write_text(UNDATED_CSV, encoding="utf-8")
    with mock.patch("spadille_host.commands.import_.sys"):
        club.run_command("import", tmp_path / "week.csv", user_input="today\n5.1.27\ny\n")
    assert get_annas_evenings(club) == {"2027-01-05": 6}


@pytest.mark.parametrize(
    ("csv_text", "expected_text"),
    [
        (
            "Navn;5.1.27;12.1.27;I alt\nAnna;1;2;4\nBo;-1;-2;-3",
            "Row 2: the file’s sum for Anna is 4, but the results add up to 3.",
        ),
        (
            "Dato;Anna;Bo\n5.1.27;1;-1\n12.1.27;2;-2\nSum;4;-3",
            "Row 4: the file’s sum for Anna is 4, but the results add up to 3.",
        ),
        ("Dato;Navn;Sum;Bøde\n5.1.27;Anna;0;5", "Column D (“Bøde”) is left out"),
        ("Navn;5.1.27;Snit\nAnna;0;0", "Column C (“Snit”) is left out"),
        ("Kasse;250\nDato;Navn;Sum\n5.1.27;Anna;0", "Row 1 is left out"),
    ],
)
def test_number_that_is_no_result_is_reported(club, csv_text, expected_text):
    assert expected_text in club.import_file(csv_text).stdout


@pytest.mark.parametrize(
    ("csv_text", "expected_error"),
    [
        ("5.1.27\nNavn;Sum\nAnna;0\nSpilleaften 12/1\nAnna;0", "“Spilleaften 12/1” is not a date"),
        ("Navn;5.1.27\nAnna;12.5 kr", "“12.5 kr” is not a number"),
        ("5.1.27\nNavn;Sum\nBo;1\nAnna;12.05.2027", "“12.05.2027” is not a number"),
        ("Dato;Anna;Bo\n5.1.27;1;-1\n12.1.27;2 kr;-2", "“2 kr” is not a number"),
    ],
)
def test_invalid_cell_is_not_skipped(club, csv_text, expected_error):
    assert expected_error in get_error_line(club.import_file(csv_text))


def test_sum_rows_are_not_players(club):
    output = club.import_file(
        "Dato;Bord;Navn;Resultat\n19.01.2027;1;Anna;40\n19.01.2027;1;Bent;-40\n"
        ";;Sum bord 1;0\n;;I alt bord 1;0\n;;Kontrolsum;0"
    ).stdout
    assert output.count("is left out: it is calculated") == 3
    assert club.get_scores() == {"Anna": 40, "Bent": -40}


def test_name_with_sum_word_needs_answer(club):
    csv_text = "5.1.27;Anna;4\n5.1.27;Kim Sum;-4"
    assert "a sum or a result" in get_error_line(club.import_file(csv_text))
    club.import_file(csv_text, "--answer", "sum-row.kimsum", "result")
    assert club.get_scores() == {"Anna": 4, "Kim Sum": -4}


def test_series_column_gives_two_rounds(club):
    options = ("--game", "skat", "--in", "list")
    csv_text = "Datum;Serie;Spieler;Punkte\n26.12.2026;1;Anna;600\n;;Bo;450\n;2;Anna;200\n;;Bo;700"
    assert "namesakes" not in club.import_file(csv_text, *options).stdout
    assert club.get_scores(*options) == {"Anna": 800, "Bo": 1150}


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "summary_sheet",
    [
        [["Name", "2027-01-19", "Total"], ["Anna", 12, 12], ["Carl", -12, -12]],
        [["Date", "Anna", "Carl"], ["2027-01-19", 12, -12]],
        [["Name", "Total"], ["Anna", 12], ["Carl", -12]],
    ],
)
def test_summary_sheet_is_left_out(club, summary_sheet, step):
    content = build_workbook(*[RESULTS_SHEET, summary_sheet][::step])
    assert "are left out, because" in club.import_file(content).stdout
    assert club.get_scores() == {"Anna": 12, "Carl": -12}


def test_summary_sheet_with_other_totals_needs_answer(club):
    content = build_workbook(RESULTS_SHEET, [["Name", "2027-01-19"], ["Anna", 10], ["Carl", -10]])
    assert "another part of the file" in get_error_line(club.import_file(content))


@pytest.mark.parametrize("name", ["Søren", "Kjær", "Åse", "Jörg", "Müller"])
def test_name_in_code_page_850_is_rejected_with_encoding(club, name):
    content = f"Dato;Navn;Resultat\n19.01.2027;{name};0".encode("cp850")
    assert "code page 850" in get_error_line(club.import_file(content))


def test_zero_width_space_makes_no_second_player(club):
    club.import_file("5.1.27;Anna;1\n5.1.27;Bo;-1\n12.1.27;An\u200bna\u200b;2\n12.1.27;Bo;-2")
    assert club.get_scores() == {"Anna": 3, "Bo": -3}


def test_workbook_with_often_repeated_long_string_is_rejected(club):
    file = io.BytesIO(build_workbook(RESULTS_SHEET, [["x" * 32_000]]))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        string_count = archive.read("xl/sharedStrings.xml").count(b"<si>")
        cells = f'<c t="s"><v>{string_count - 1}</v></c>' * 100_000
        archive.writestr("xl/worksheets/sheet9.xml", f"<row>{cells}</row>")
    assert "unpacks to over 100 MB" in get_error_line(club.import_file(file.getvalue()))


def test_workbook_with_one_long_string_is_accepted(club):
    club.import_file(build_workbook(RESULTS_SHEET, [["x" * 32_000]] + [[1] * 10] * 500))
    assert club.get_scores() == {"Anna": 12, "Carl": -12}
