"""Tests of `spadille season`: what counts, how players are ranked, and the exports."""

import io

import openpyxl
import pytest

from spadille.scoring.games import load_game
from spadille.session import corrections, table_events
from spadille_host import evening
from spadille_host.archive.ledger_directory import list_ledgers, store_ledger
from spadille_host.i18n.game_index import list_game_names
from support.cli import get_error_line
from support.club_directory import get_seat_label, play_plain_hand

THREE_WEEKS_CSV = """date,name,total
2027-01-05,Anna,10
2027-01-05,Bodil,-4
2027-01-05,Carl,-6
2027-01-12,Anna,-9
2027-01-12,Bodil,1
2027-01-12,Dorte,8
2027-01-19,Anna,3
2027-01-19,Bodil,-3
"""


@pytest.mark.parametrize(
    ("options", "expected_ranking"),
    [
        ("", [(1, "Dorte", 8), (2, "Anna", 4), (3, "Bodil", -6), (3, "Carl", -6)]),
        ("--average", [(1, "Dorte", 8), (2, "Anna", 1.33), (3, "Bodil", -2), (4, "Carl", -6)]),
        ("--best 2", [(1, "Anna", 13), (2, "Dorte", 8), (3, "Bodil", -2), (4, "Carl", -6)]),
        ("--minimum 2", [(1, "Anna", 4), (2, "Bodil", -6), (None, "Dorte", 8), (None, "Carl", -6)]),
        ("--from 12.1.2027 --to 2027-01-12", [(1, "Dorte", 8), (2, "Bodil", 1), (3, "Anna", -9)]),
    ],
)
def test_ranking_follows_method_and_filter_options(club, options, expected_ranking):
    club.import_file(THREE_WEEKS_CSV)
    players = club.export_season(*options.split())["players"]
    ranking = [(player["place"], player["name"], player["score"]) for player in players]
    assert ranking == expected_ranking


def test_sessions_on_one_date_count_as_one_attendance(club):
    club.add_session()
    club.add_session(player_names=["Erik", "ANNA", "Frode", "Carl"])
    club.import_file("2027-01-05,Anna,5\n2027-01-05,Erik,-5")
    results = club.get_player_field("evenings")
    results_by_name = {name.title(): results_by_date for name, results_by_date in results.items()}
    assert (results_by_name["Anna"], results_by_name["Erik"]) == (
        {"2027-01-05": 5},
        {"2027-01-05": -3},
    )


def test_scores_exclude_voided_and_undone_hands_and_include_penalties(club):
    driver = club.start_session()
    play_plain_hand(driver, 0, 2)
    play_plain_hand(driver, 1, 2)
    last_entry = driver.session.state.last_entry
    driver.save_session(corrections.toggle_voided(driver.session, driver.ledger, last_entry))
    driver.save_session(table_events.record_penalty(driver.session, 3, 1))
    play_plain_hand(driver, 3, 0)
    driver.undo_event()
    club.copy_ledgers(driver)
    assert club.get_scores() == {"Anna": 3, "Carl": 3, "Bodil": -1, "Dorte": -5}
    assert club.export_season()["hands"] == 1


def test_scores_exclude_club_box_and_empty_session(club):
    driver = club.start_session(box="fines")
    play_plain_hand(driver, 0, 2)
    driver.save_session(table_events.record_penalty(driver.session, 3, 5))
    club.copy_ledgers(driver, club.start_session(date="2027-01-12"))
    assert club.get_scores("--average") == {"Anna": 2, "Carl": 2, "Bodil": -2, "Dorte": -7}


@pytest.mark.parametrize(("pool_recipient", "expected_score"), [("players", 0), ("box", -10)])
def test_remaining_pool_goes_to_configured_recipient(club, pool_recipient, expected_score):
    driver = club.start_session(
        "schafkopf", options={"stock": True, "stake": 10, "ramsch": False}, pool=pool_recipient
    )
    driver.play_hand("passed")
    club.copy_ledgers(driver)
    assert club.get_scores() == dict.fromkeys(["Anna", "Bodil", "Carl", "Dorte"], expected_score)


def test_export_counts_contracts_and_partners(club):
    driver = club.start_session()
    play_plain_hand(driver, 0, 2)
    play_plain_hand(driver, 0, 2, "lost")
    play_plain_hand(driver, 1, 0)
    club.copy_ledgers(driver)
    longest = {"game": "skaervindsel", "contract": "longest", "played": 2, "won": 1}
    assert club.get_player_field("contracts")["Anna"] == [longest]
    assert club.get_player_field("partners")["Anna"] == [
        {"name": "Carl", "played": 2, "won": 1},
        {"name": "Bodil", "played": 1, "won": 1},
    ]


@pytest.mark.parametrize(
    ("honours", "options", "expected_score", "expected_won_count"),
    [
        (["ours", "theirs", "theirs", "theirs"], {}, 2 + 4 - 6, 1),
        (["theirs", "ours", "ours", "ours"], {"jack": 9}, -2 - 4 + 12, 0),
        (["nobody", "theirs", "nobody", "ours"], {"jack": 9}, -2 - 1 + 9, 0),
    ],
)
def test_tied_hand_is_won_by_tiebreak_regardless_of_payment(
    club, honours, options, expected_score, expected_won_count
):
    driver = club.start_session("alliance", options=options)
    driver.play_hand(
        get_seat_label(driver, 0),
        get_seat_label(driver, 2),
        "contract.alliance",
        "result.tied",
        *honours,
    )
    club.copy_ledgers(driver)
    assert club.get_scores()["Anna"] == expected_score
    assert club.get_player_field("contracts")["Anna"][0]["won"] == expected_won_count


def test_shared_nolo_counts_for_each_declarer(club):
    driver = club.start_session("esmakker")
    driver.play_hand(
        get_seat_label(driver, 0),
        "nolos",
        "contract.sol",
        get_seat_label(driver, 2),
        "nobody",
        "result.lost",
        "result.won",
    )
    club.copy_ledgers(driver)
    contracts = club.get_player_field("contracts")
    sol = {"game": "esmakker", "contract": "sol", "played": 1}
    assert (contracts["Anna"], contracts["Carl"]) == ([sol | {"won": 0}], [sol | {"won": 1}])
    assert contracts["Bodil"] == []


def test_session_with_two_games_filters_by_game_and_measure(club):
    skat = load_game("skat")
    driver = club.start_session()
    play_plain_hand(driver, 0, 2)
    driver.save_session(table_events.change_game(driver.session, skat, skat.resolve_rules()))
    driver.play_hand(
        get_seat_label(driver, 2), "contract.hearts", "2", "took.61-89"
    )  # with 2, game 3, hearts: 30
    driver.play_hand(
        get_seat_label(driver, 0), "contract.spades", "1", "took.31-60"
    )  # lost: twice 2 x 11
    club.copy_ledgers(driver)
    assert club.get_scores("--game", "Skærvindsel") == {
        "Anna": 2,
        "Carl": 2,
        "Bodil": -2,
        "Dorte": -2,
    }
    assert club.get_scores("--in", "points") == {"Carl": 30, "Bodil": 0, "Dorte": 0, "Anna": -44}
    # At four players, the list gives +50 for a win, -50 for a loss and +30 for another's loss.
    assert club.get_scores("--in", "list") == {"Carl": 110, "Bodil": 30, "Dorte": 30, "Anna": -94}
    assert club.get_player_field("evenings")["Anna"].keys() == {"2027-01-05"}


def test_points_of_two_games_are_rejected(club):
    for game_name in ("skat", "lhombre"):
        driver = club.start_session(game_name)
        driver.play_random_hands(3)
        club.copy_ledgers(driver)
    assert "Choose one game" in get_error_line(club.run_command("season", "--in", "points"))


@pytest.mark.parametrize("game_name", list_game_names())
def test_scores_match_ledger_totals_in_every_game(club, game_name):
    driver = club.start_session(game_name, pool="box")
    driver.play_random_hands(30)
    club.copy_ledgers(driver)
    state = evening.read(driver.ledger_path).state
    names = state.table.player_names
    assert club.get_scores() == {
        names[player_id]: total for player_id, total in state.totals.items()
    }
    assert "‹" not in club.run_command("season", "--format", "html").stdout


def test_branched_session_counts_as_one_attendance(club):
    driver = club.start_session(date=None)
    play_plain_hand(driver, 0, 2)
    ledger_before_fork = driver.ledger_path.read_bytes()
    session_before_fork = driver.session
    play_plain_hand(driver, 0, 1)
    store_ledger(club.path, driver.session_id, driver.ledger_path.read_bytes())
    driver.ledger_path.write_bytes(ledger_before_fork)
    driver.session = session_before_fork
    play_plain_hand(driver, 0, 3)
    store_ledger(club.path, driver.session_id, driver.ledger_path.read_bytes())
    assert len(list_ledgers(club.path)) == 2
    assert club.get_player_field("evenings")["Anna"] == {driver.session_id: 6}


def test_corrupt_ledger_is_reported_and_intact_hands_count(club):
    driver = club.start_session()
    play_plain_hand(driver, 0, 2)
    play_plain_hand(driver, 0, 1)
    (club.path / driver.ledger_path.name).write_bytes(
        driver.ledger_path.read_bytes().replace(b" 1 hand", b" 1 hund")
    )
    (club.path / "letter.ledger").write_text("Dear Anna")
    unreadable_warning, corruption_warning = club.export_season()["notices"]
    assert "letter.ledger cannot be read" in unreadable_warning
    assert "is damaged" in corruption_warning
    assert club.get_scores() == {"Anna": 2, "Bodil": 2, "Carl": -2, "Dorte": -2}


def test_exports_escape_player_names(club, tmp_path):
    club.add_session(player_names=["=1+1", "<b>Bo</b>", "O'Neil\"; x", "Søren Ærø"])
    csv_text = club.run_command("season", "-f", "csv-semicolon", "--average").stdout_bytes.decode(
        "utf-8-sig"
    )
    assert csv_text.splitlines()[1:3] == ["1;'=1+1;2,00;2;1;1;1", '1;"O\'Neil""; x";2,00;2;1;0;0']
    html = club.run_command("season", "-f", "html").stdout
    assert "&lt;b&gt;Bo" in html and "<b>Bo" not in html
    club.run_command("season", "-o", tmp_path / "season.xlsx")
    workbook = openpyxl.load_workbook(io.BytesIO((tmp_path / "season.xlsx").read_bytes()))
    assert workbook.sheetnames == ["Ranking", "Contracts", "Partners", "Results", "Notes"]
    name_and_score_cells = workbook["Ranking"][2][1:3]
    assert [(cell.value, cell.data_type) for cell in name_and_score_cells] == [
        ("=1+1", "s"),
        (2, "n"),
    ]


@pytest.mark.parametrize(
    ("options", "expected_error"),
    [
        ("--game scat", "Did you mean skat?"),
        ("--game skat", "No results"),
        ("--average --best 3", "not both"),
        ("--from 2027-02-01 --to 2027-01-01", "cannot begin"),
    ],
)
def test_invalid_options_report_cause(club, options, expected_error):
    club.add_session()
    assert expected_error in get_error_line(club.run_command("season", *options.split()))
