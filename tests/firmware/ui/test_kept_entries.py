"""Nothing that was entered on the keys is dropped without a question."""

import json

import pytest

from spadille.scoring.hand_draft import MODE_LIVE
from support.evenings import PLAYER_NAMES, SessionDriver
from support.screens import find_layout_faults, get_flat_text, read_totals

WIN_BETTER = ("Anna", "Carl", "Better", "Won", "3")  # Anna and Carl each win 7.
BODIL_BIDS_SOLO = ("Solo…", "Solo", "Pass", "Pass", "Pass", "♥ Hearts")
FULL_MENU = ("#menu", "More…")  # in mid-hand
END_SESSION = ("#menu", "End", "Settle up", "Yes")
START_OTHER_TABLE = ("New table", "Skærvindsel", "4", "#5", "No names", "No date", "#1")


def restart_device(device):
    device.power_cut()
    device.power_on()


def read_settings(device):
    return json.loads(device.files()["/settings.json"])


@pytest.fixture
def solo_device(start_session):
    """Return a device on which Anna has dealt, and Bodil plays a Solo that is followed live."""
    device = start_session(entry_mode=MODE_LIVE, settings={"club": ["Erik"]})
    device.press(*BODIL_BIDS_SOLO)
    return device


@pytest.mark.parametrize(
    "change",
    [("Join", "Erik", "Bodil"), ("Swap seats", "Bodil", "Dorte"), ("Leave", "Carl", "Erik")],
)
def test_change_of_seats_in_mid_hand_keeps_answers_and_players(solo_device, change):
    device = solo_device
    device.press("Bodil", "Bodil", "Carl")
    question_text = device.text()
    device.press(*FULL_MENU, "Players", *change)
    assert device.text() == question_text
    restart_device(device)
    assert device.text() == question_text
    device.press("Bodil", "Bodil", "0")
    totals = {name.strip("()"): total for name, total in read_totals(device).items() if total}
    assert totals == {"Anna": -2, "Bodil": 6, "Carl": -2, "Dorte": -2}


def test_player_who_joins_in_mid_hand_plays_next_hand(start_session):
    device = start_session(settings={"club": ["Erik"]})
    device.press(*WIN_BETTER[:3], *FULL_MENU, "Players", "Join", "Erik", "Dorte", *WIN_BETTER[3:])
    assert device.labels()[:4] == ["Anna", "Carl", "Dorte", "Erik"]  # Bodil deals


def test_player_who_joins_in_mid_hand_of_skat_does_not_pay_for_it(start_session):
    device = start_session("skat", settings={"club": ["Erik"]})
    device.press("Anna", *FULL_MENU, "Players", "Join", "Erik", "Carl")
    device.press("Grand, Null…", "Grand", "4", "90 or more")
    assert (read_totals(device)["Anna"], read_totals(device)["Erik"]) == (2 * 144, 0)


def test_change_that_discards_answers_asks_first(solo_device):
    device = solo_device
    question_text = device.text()
    change_dealer = (*FULL_MENU, "Mistakes", "Dealer", "Carl")
    device.press(*change_dealer)
    assert "discards the answers so far" in get_flat_text(device)
    assert not find_layout_faults(device.view())
    device.press("No")
    assert device.text() == question_text
    device.press(*change_dealer, "Yes")
    assert "Dorte bids?" in device.text()


def test_suspended_session_keeps_answers_while_another_is_played(solo_device):
    device = solo_device
    device.press("Bodil", "Anna", "Carl")
    question_text = device.text()
    device.press(*FULL_MENU, "End", "Put aside", *START_OTHER_TABLE, "#1", "#back", *END_SESSION)
    restart_device(device)
    device.press("Continue", "1")
    assert device.text() == question_text
    restart_device(device)
    assert device.text() == question_text
    assert read_settings(device)["drafts"] == {}


def test_play_on_does_not_apply_to_other_session(start_device, tmp_path):
    tables = [
        SessionDriver(tmp_path, "quadrille", seed=seed, options={"last_round_doubled": True})
        for seed in (1, 2)
    ]
    for table in tables:
        table.save_session(table.session.with_changes({"carry": {"last": 0}}))
    device = start_device(tables[1].build_device_files(aside=[tables[0].session_id]))
    device.press("Play on", "#menu", "End", "Put aside", "Continue", "2")
    assert "The match is over" in device.text()


def test_settling_up_in_mid_hand_warns_that_hand_is_unfinished(solo_device):
    solo_device.press(*FULL_MENU, "End", "Settle up")
    assert "Hand 1 is not finished, and will not count." in get_flat_text(solo_device)


def test_back_after_live_hand_returns_to_last_trick(start_session):
    device = start_session(entry_mode=MODE_LIVE, options={"matador": 0})
    device.press(*BODIL_BIDS_SOLO, *["Bodil", "Anna"] * 3)
    question_text = device.text()
    assert "trick 7" in question_text
    device.press("Carl", "Pass", "#back")
    restart_device(device)
    device.press("#back")
    assert not find_layout_faults(device.view())
    device.press("Yes")
    assert device.text() == question_text
    restart_device(device)
    assert device.text() == question_text
    device.press("Bodil")
    assert read_totals(device)["Bodil"] == 3 * 2


def test_whole_live_hand_can_be_undone_with_back(solo_device):
    solo_device.press(*["Anna"] * 4, "#back", "Whole hand")
    assert set(read_totals(solo_device).values()) == {0}
    assert "Bodil bids?" in solo_device.text()


def test_give_result_after_lost_tricks_does_not_offer_jan(solo_device):
    solo_device.press("Anna", "Carl", "Dorte", "#menu", "Give result")
    for _ in range(2):
        assert "Won" in solo_device.labels()
        assert "Won, Jan" not in solo_device.labels()
        restart_device(solo_device)


def test_give_result_during_auction_hides_calls(start_session):
    device = start_session(entry_mode=MODE_LIVE)
    device.press("Pass", "#menu", "Give result", "Carl")
    assert "Bodil:" not in device.text()


def test_each_question_about_new_table_survives_power_cut(device):
    spell_name = ("Spell a name", "H–N", "I", "A–G", "b", "Done")
    for key in ("New table", "#1", "4", *spell_name, "No names", "No date"):
        device.press(key)
        if key not in ("H–N", "A–G"):
            question_text = device.text()
            restart_device(device)
            assert device.text() == question_text
    device.press("Ib")
    assert read_settings(device)["club"] == ["Ib"]
    assert "Who plays?" in device.text()


def test_new_table_continues_after_change_of_language(device):
    device.press("New table", "#1", "4", "Player 1", "#menu", "Language", "Dansk")
    assert "Hvem er den næste?" in device.text()
    assert "Player 1" in device.text()


def test_back_out_of_new_table_ends_it(device):
    device.press("New table", "#1", "4", "Player 1", *["#back"] * 4)
    restart_device(device)
    assert "New table" in device.labels()


@pytest.mark.parametrize("answers", [["gone", "4", ""], ["skat", "9", ""], ["skat"]])
def test_invalid_stored_answers_about_new_table_are_ignored(start_device, answers):
    device = start_device({"/settings.json": json.dumps({"new": answers}).encode()})
    assert "New table" in device.labels()


def test_back_after_spelled_name_edits_it_and_stores_only_final_name(device):
    device.press("New table", "#1", "4", "Spell a name", "H–N", "I", "A–G", "d", "Done", "#back")
    assert "Id_" in device.text()
    device.press("#back", "A–G", "b", "Done", "No names", "No date", "Ib")
    assert read_settings(device)["club"] == ["Ib"]


def test_back_after_spelled_name_of_joining_player_edits_it(start_session):
    device = start_session()
    device.press("#menu", "Players", "Join", "Spell a name", "H–N", "I", "Done", "#back")
    assert "I_" in device.text()
    assert not read_settings(device).get("club")


def test_spelled_name_can_be_removed(start_device):
    device = start_device({"/settings.json": json.dumps({"club": ["Søren", "Sørne"]}).encode()})
    device.press("New table", "#1", "4", "Other…", "Remove a name", "Sørne", "Yes")
    assert device.labels()[:2] == ["Søren", ""]
    assert read_settings(device)["club"] == ["Søren"]


def test_continue_lists_current_date_names_and_game(start_device, tmp_path):
    table = SessionDriver(tmp_path / "table", "quadrille", date=None)
    table.save_session(table.session.with_changes({"date": "2027-03-09"}))
    table.save_session(table.session.with_changes({"names": ["Anne", *PLAYER_NAMES[1:4]]}))
    table.play_random_hands(30)
    device = start_device(table.build_device_files())
    device.press("#menu", "End", "Put aside", "Continue")
    assert "Quadrille, 9 Mar 2027: Anne, Bodil, Carl, Dorte" in get_flat_text(device)


def test_names_with_same_beginning_get_different_keys(start_session):
    names = ["Hans Christian Berg", "Hans Christian Bork", "Hans Christian Lund", "Dorte"]
    labels = start_session("skaervindsel", names).labels()[:4]
    assert [label[-4:] for label in labels] == ["Berg", "Bork", "Lund", "orte"]


@pytest.mark.parametrize(
    "name_format", ["Kirsten {0}{1}sen", "Kirsten Jensen {0}{1}", "Kirstine{0}{1}"]
)
def test_ranges_of_similar_club_names_get_different_keys(start_device, name_format):
    names = [name_format.format(first, last) for first in "ABHJKLMNPS" for last in "aeiklmnors"]
    device = start_device({"/config.json": json.dumps({"club": names}).encode()})
    device.press("New table", "#1", "4")
    for key_id in ("#2", "#3", "#1"):
        assert len(set(device.labels())) == 5, device.labels()
        device.press(key_id)


def test_honour_of_side_is_not_attributed_to_one_player(start_session):
    device = start_session("alliance")
    device.press("Anna", "Carl", "#1", "Won", "Declaring side", "The others")
    assert "Banner to the declaring side" in get_flat_text(device)
    assert "King to the others" in get_flat_text(device)


def test_last_hand_keeps_reasons_after_tariff_change_from_now(start_session):
    device = start_session()
    device.press(*WIN_BETTER, "#menu", "Table", "Tariff, rules", "1", "+1", "OK", "From now")
    assert "game 2, ×2 clubs, +3 for 3 matadors" in get_flat_text(device)


def test_struck_hand_is_not_counted_as_played(start_session):
    device = start_session()
    device.press(*WIN_BETTER * 3, "#menu", "Mistakes", "Hands", "Strike out", "Yes")
    restart_device(device)
    device.press(*END_SESSION[:-1])
    assert "2 hands have been played." in get_flat_text(device)
