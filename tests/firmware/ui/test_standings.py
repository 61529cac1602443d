"""Tests that the standings state what must be paid, however little space is left."""

import pytest

from spadille.i18n.translator import LANGUAGES
from spadille.session.corrections import toggle_voided
from spadille.session.money import CURRENCY_UNIT
from spadille.session.payments import get_instructed_amounts, match_transfers
from spadille_host.i18n.game_index import list_game_names
from spadille_host.sim.simulator import KEY_IDS
from support.evenings import SessionDriver
from support.screens import LONG_NAMES, get_flat_text

# Pays 144: with 4, game 5, Schneider 6, times 24.
WIN_GRAND_WITH_FOUR = ("#1", "Grand, Null…", "Grand", "4", "90 or more")


@pytest.fixture
def skat_device(start_session):
    """Return a device with six players, after one hand of Skat."""
    device = start_session("skat", LONG_NAMES)
    device.press(*WIN_GRAND_WITH_FOUR)
    return device


@pytest.fixture
def long_hand_table(tmp_path):
    """Return a six-player session of Alliance whose last hand names the takers of four honours."""
    names = [f"Marie-Louise Bang {letter}" for letter in "ABCDEF"]
    table = SessionDriver(tmp_path / "table", "alliance", names)
    while True:
        table.play_random_hands(1)
        facts = table.session.setup.get_facts(table.session.state.last_entry)
        if all(type(facts.get(card)) is int for card in ("banner", "king", "queen", "jack")):
            return table


def has_truncated_summary(device):
    return any("," in line and line.endswith("…") for line in device.text().splitlines())


@pytest.mark.parametrize("game_name", list_game_names())
def test_pay_each_hand_with_six_players_shows_every_amount(game_name, start_device, tmp_path):
    language = LANGUAGES[len(game_name) % len(LANGUAGES)]
    table = SessionDriver(
        tmp_path / "table", game_name, LONG_NAMES, worth=20000, currency="kr", pay="each"
    )
    device = start_device(table.build_device_files(language=language))
    for _ in range(8):
        (key_codes,) = table.play_random_hands(1)
        device.press(*[KEY_IDS[key_code] for key_code in key_codes])
        text = get_flat_text(device).replace(",00", ".00")
        for transfer in match_transfers(get_instructed_amounts(table.session.state)):
            assert f" {transfer.amount // CURRENCY_UNIT}.00 kr" in text
        assert not has_truncated_summary(device)


def test_skat_with_list_totals_still_shows_payment(skat_device):
    assert "5 players pay 144 each: with/without 4" in get_flat_text(skat_device)


def test_skat_correction_shows_change_for_each_player(skat_device):
    skat_device.press(*WIN_GRAND_WITH_FOUR, "#back", "Yes")
    texts = [box.text for box in skat_device.view()]
    assert texts.count("−720") == 1
    assert sum(text.startswith("+144") for text in texts) == 5


@pytest.mark.parametrize("player_count", [3, 4, 6])
def test_skat_payout_table_includes_players_sitting_out(start_session, player_count):
    device = start_session("skat", LONG_NAMES[:player_count])
    device.press("#menu", "Payouts")
    payer_count = player_count - 1
    assert f"Null +{23 * payer_count} −{46 * payer_count}" in get_flat_text(device)


@pytest.mark.parametrize(
    ("language", "expected_text"), [("en", "Struck out"), ("da", "Streget"), ("de", "Gestrichen")]
)
def test_voided_long_hand_keeps_voided_text(long_hand_table, start_device, language, expected_text):
    table = long_hand_table
    table.save_session(toggle_voided(table.session, table.ledger, table.session.state.last_entry))
    device = start_device(table.build_device_files(language=language))
    assert expected_text in get_flat_text(device)
    assert not has_truncated_summary(device)


def test_changed_long_hand_is_not_truncated(long_hand_table, start_device):
    device = start_device(long_hand_table.build_device_files())
    device.press("#menu", "Mistakes", "#1", "Change", "#1", "#1")
    while "changing" in get_flat_text(device):
        device.press("#1")
    assert f"Hand {long_hand_table.session.table.hand_count}: " in get_flat_text(device)
    assert not has_truncated_summary(device)
