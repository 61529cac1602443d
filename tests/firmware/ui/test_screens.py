"""Tests of play and the menus, driven by key presses on the simulated device."""

import json
import re

import pytest

from spadille.ledger.entry import KIND_ADJUSTMENT
from spadille.scoring.hand_draft import MODE_CONTRACT_FIRST, MODE_LIVE
from spadille.session import table_events
from spadille.ui.screens.text_input import ACCENT_GROUPS, capitalize_letter
from support.evenings import SessionDriver
from support.screens import LONG_NAMES, find_layout_faults, get_flat_text, read_totals
from support.session_snapshot import read_session_data

# Pays 7: the game's 2, doubled in clubs, and 3 matadors.
WIN_BETTER = ("Anna", "Carl", "Better", "Won", "3")
END_SESSION = ("#menu", "End", "Settle up", "Yes")
RAISE_TARIFF = ("#menu", "Table", "Tariff, rules", "1", "+1", "OK")


def read_settings(device):
    return json.loads(device.files()["/settings.json"])


def read_open_session(device):
    return read_session_data(device, read_settings(device)["open"])


def restart_device(device):
    device.power_cut()
    device.power_on()


def test_hand_updates_totals_shows_reasons_and_moves_dealer(start_session):
    device = start_session()
    device.press(*WIN_BETTER)
    assert read_totals(device) == {"Anna": 7, "Bodil": -7, "Carl": 7, "Dorte": -7}
    text = get_flat_text(device)
    assert "Bodil and Dorte pay 7 each: game 2, ×2 clubs, +3 for 3 matadors" in text
    assert "deals −7" in text


def test_language_danish_translates_play(device):
    device.press("#5", "Dansk", "Nyt bord", "#1", "4", "Uden navne", "Ingen dato", "Spiller 1")
    device.press("Spiller 2", "Alene", "Solo", "Tabt")
    assert "Spiller 2 betaler 12: spil 2, ×2 tabt" in get_flat_text(device)


def test_back_after_power_cut_undoes_each_answer(start_session):
    device = start_session()
    screen_texts = []
    for key in WIN_BETTER[:-1]:
        screen_texts.append(device.text())
        device.press(key)
    restart_device(device)
    for expected_text in reversed(screen_texts):
        device.press("#back")
        assert device.text() == expected_text


def test_undo_and_redo_work_across_power_cycles(start_session):
    device = start_session()
    device.press(*WIN_BETTER)
    device.press("#back", "#back")
    assert read_totals(device)["Anna"] == 7
    restart_device(device)
    device.press("#back", "Yes")
    restart_device(device)
    assert set(read_totals(device).values()) == {0}
    device.press("#menu", "Mistakes", "Redo", "Yes")
    assert read_totals(device)["Anna"] == 7


def test_double_press_never_ends_session_or_changes_total(start_session):
    device = start_session()
    device.press(*WIN_BETTER)
    all_key_ids = ("#1", "#2", "#3", "#4", "#5", "#back", "#menu")
    key_ids_by_route = {
        (): ("#back", "#menu"),  # in play, the other keys are meant to enter a hand
        ("#menu",): all_key_ids,
        ("#menu", "End"): ("#1", "#2", "#4", "#5", "#back", "#menu"),  # "#3" is Put aside
        ("#menu", "Mistakes", "Hands"): all_key_ids,
    }
    for route, key_ids in key_ids_by_route.items():
        for key_id in key_ids:
            device.press(*route, key_id, key_id)
            restart_device(device)
            assert read_totals(device)["Anna"] == 7
            assert "Who plays?" in device.text()


def test_hand_editor_changes_one_answer_and_keeps_both_versions(start_session):
    device = start_session()
    device.press(*WIN_BETTER, "All pass")
    device.press("#menu", "Mistakes", "Hands", "‹ Earlier", "Change", "Matadors", "1")
    assert read_totals(device)["Anna"] == 2 * 2 + 1
    assert "Anna and Carl pay 2 each" in get_flat_text(device)
    versions = read_open_session(device).entry_versions[1]
    assert [entry.payments[0] for entry in versions] == [7, 5]


def test_tariff_change_applies_to_whole_session_and_next(start_session):
    device = start_session()
    device.press(*WIN_BETTER, *RAISE_TARIFF, "Whole evening", "Yes")
    assert read_totals(device)["Anna"] == 3 * 2 + 3
    device.press(*END_SESSION, "Same table", "No date", "Anna", *WIN_BETTER)
    assert read_totals(device)["Anna"] == 3 * 2 + 3


def test_short_recalculation_keeps_high_voltage_on(start_session, monkeypatch):
    device = start_session()
    device.press(*WIN_BETTER * 21, *RAISE_TARIFF)
    start_update = device.panel._start_update
    high_voltage_states = []

    def record_high_voltage(now_ms):
        start_update(now_ms)
        high_voltage_states.append(device.panel.is_high_voltage_on)

    monkeypatch.setattr(device.panel, "_start_update", record_high_voltage)
    for keys in (["Whole evening"], ["Yes"], ["#menu", "Mistakes", "Undo", "Yes"]):
        device.press(*keys)
        assert high_voltage_states[-2:] == [True, True]  # the wait screen, and the result


def test_long_correction_shows_wait_screen_and_ignores_presses(start_session):
    device = start_session()
    device.press(*WIN_BETTER, *RAISE_TARIFF, "Whole evening")
    refresh_count = len(device.panel.refreshes)
    device.tap("#2")
    device.tap("#5", after_ms=300)  # in play, this key would enter a passed deal
    device.settle()
    assert len(device.panel.refreshes) == refresh_count + 2
    assert "hand 2" in device.text()
    assert read_totals(device)["Anna"] == 3 * 2 + 3


def test_undone_tariff_change_does_not_apply_to_next_session(start_session):
    device = start_session()
    device.press(*WIN_BETTER, *RAISE_TARIFF, "From now")
    device.press("#back", "Yes", *END_SESSION, "Same table", "No date", "Anna", *WIN_BETTER)
    assert read_totals(device)["Anna"] == 7


def test_same_table_starts_a_week_later_in_three_presses(start_session):
    device = start_session(settings={"date": "2027-12-28"})
    device.press(*WIN_BETTER, *END_SESSION)
    restart_device(device)
    device.press("Same table")
    assert device.labels() == ["4 Jan 2028", "29 Dec 2027", "28 Dec 2027", "Set a date", "No date"]
    device.press("#1", "Carl")
    table = read_open_session(device).state.table
    assert (table.date, table.dealer, table.hand_count) == ("2028-01-04", 2, 0)


def test_date_picker_without_known_date_suggests_none(device):
    device.press("New table", "#1", "4", "No names")
    assert device.labels() == ["", "", "", "Set a date", "No date"]


def test_final_result_lists_transfers_and_survives_restart(start_session):
    device = start_session(worth=2500, coin=5000, currency="kr")
    device.press("Anna", "Alone", "Solo", "Won", "0", *END_SESSION)
    result_text = device.text()
    assert re.findall(r"(\w+) → Anna: +0.50 kr", result_text) == ["Bodil", "Carl", "Dorte"]
    assert re.findall(r"\b\d\. ", result_text + " ") == ["1. ", "2. ", "2. ", "2. "]
    restart_device(device)
    assert device.text() == result_text


def test_final_result_with_six_players_and_pool_fits_one_page(start_device, tmp_path):
    table = SessionDriver(tmp_path / "table", "quadrille", LONG_NAMES)
    entry = table.session.create_entry(KIND_ADJUSTMENT, list(range(6)), [-100, 1, 3, 9, 27, 54])
    table.save_session(table.session.with_changes({"carry": {"pool": 6}, "ended": True}, entry))
    device = start_device(table.build_device_files())
    assert len(read_totals(device)) == 6
    assert device.text().count("→") == 5
    assert "The pool of 6 is shared equally." in device.text()


def test_pay_each_hand_states_payments_in_money(start_session):
    device = start_session(worth=5000, coin=5000, currency="kr", pay="each")
    device.press(*WIN_BETTER)
    assert "Bodil and Dorte pay 3.50 kr each" in get_flat_text(device)
    device.press(*END_SESSION)
    assert "Nobody owes anything." in device.text()


def test_joining_player_enters_rotation_and_keeps_total_on_return(start_session):
    device = start_session(settings={"club": ["Erik"]})
    device.press("#menu", "Players", "Join", "Erik", "Dorte")
    assert device.labels()[:4] == ["Bodil", "Carl", "Dorte", "Erik"]
    device.press("Erik", "Alone", "Solo", "Won", "0")
    device.press("#menu", "Players", "Leave", "Erik")
    assert "Erik" not in device.labels()
    assert "has left" in device.text()
    device.press("#menu", "Players", "Join", "Erik", "Anna")
    assert read_totals(device) == {"Anna": 0, "Erik": 6, "Bodil": -2, "Carl": -2, "Dorte": -2}


def test_suspended_session_resumes_after_another_session(start_session):
    device = start_session()
    device.press(*WIN_BETTER, "#menu", "End", "Put aside")
    device.press("New table", "Quadrille", "4", "No names", "No date", "#1", *END_SESSION)
    restart_device(device)
    device.press("Continue", "1")
    assert read_totals(device)["Anna"] == 7
    assert "Skærvindsel, hand 2" in device.text()


def test_name_input_accepts_accents_and_adds_name_to_club_list(device):
    device.press("New table", "#1", "4", "Spell a name", "O–U", "#5", "S", "#4", "#2", "ø")
    device.press("H–N", "#5", "l", "#4", "#3", "ł", "Done", "No names", "No date", "#1")
    assert device.labels()[0] == "Søł"
    assert read_settings(device)["club"] == ["Søł"]


def test_name_input_reaches_all_of_latin_1_and_latin_extended_a():
    lower_case = set(ACCENT_GROUPS.replace(" ", ""))
    capitals = {capitalize_letter(letter) for letter in lower_case}
    expected_letters = {chr(code_point) for code_point in range(0xC0, 0x180)} - set("×÷")
    assert expected_letters <= lower_case | capitals


def test_name_picker_divides_long_list_into_alphabetical_ranges(start_device):
    club_names = [f"{first}{second}rne" for first in "ABCDEFGHIJ" for second in "aeiouyæøåé"]
    device = start_device({"/config.json": json.dumps({"club": club_names}).encode()})
    device.press("New table", "#1", "4", "#4", "#5", "#5")
    assert "Jørne" in device.text()


def test_help_in_mid_hand_uses_current_trumps_and_returns(start_session):
    device = start_session(entry_mode=MODE_LIVE)
    device.press("Length…", "3", "Pass", "Pass", "Pass", "♥ Hearts", "♠ Spades", "Anna")
    question_text = device.text()
    for expected_text in ("Bodil", "hearts are trumps", "Needs 4 tricks"):
        assert expected_text in get_flat_text(device)
    device.press("#menu", "Payouts")
    assert "Solo Couleur +12 −24" in get_flat_text(device)
    device.press("Cards")
    assert "♣Q ♥7 ♠Q" in device.text()
    device.press("#menu")
    assert device.text() == question_text


def test_contract_first_mode_shows_contract_during_play(start_session):
    device = start_session(entry_mode=MODE_CONTRACT_FIRST)
    device.press("Anna", "Better")
    assert "Anna Better in clubs Needs 4 tricks With whom?" in get_flat_text(device)


def test_give_result_ends_live_play_for_one_hand(start_session):
    device = start_session(entry_mode=MODE_LIVE)
    device.press("Solo…", "Solo", "Pass", "Pass", "Pass", "♥ Hearts", "Bodil")
    device.press("#menu", "Give result", "Lost")
    assert read_totals(device)["Bodil"] == -3 * 4
    assert "Carl bids?" in device.text()


def test_game_picker_offers_only_configured_games(start_device):
    device = start_device({"/config.json": b'{"games": ["skat", "lhombre", "gone"]}'})
    device.press("New table")
    assert [label for label in device.labels() if label] == ["Skat", "L'hombre"]


def test_game_picker_is_skipped_with_one_game_on_offer(start_device):
    device = start_device({"/config.json": b'{"games": ["skat"]}'})
    device.press("New table")
    assert "How many at the table?" in device.text()


@pytest.mark.parametrize("amount", [99_999, 1_234_567_890])
def test_score_grid_shows_large_totals_in_full(start_device, tmp_path, amount):
    table = SessionDriver(tmp_path / "table")
    table.save_session(table_events.record_adjustment(table.session, 0, 1, amount))
    device = start_device(table.build_device_files())
    assert not find_layout_faults(device.view())
    assert f"+{amount}" in [box.text for box in device.view()]
