"""Tests of the payout table and the card ranking for the hand that is being played."""

import pytest

from spadille.scoring.hand_draft import MODE_CONTRACT_FIRST
from support.evenings import SessionDriver
from support.screens import get_flat_text


def read_all_pages(device):
    pages = [get_flat_text(device)]
    while "More…" in device.labels():
        device.press("More…")
        if get_flat_text(device) == pages[0]:
            break
        pages.append(get_flat_text(device))
    return " ".join(pages)


@pytest.mark.parametrize(
    ("game_name", "options", "carry", "expected_row"),
    [
        # No price, half of a pool of 12 and four stakes, and the declarer's own stake.
        ("quadrille", {}, {"pool": 12}, "Alliance 0 +7 −9"),
        ("quadrille", {}, {"pool": 12}, "Solo +6 +21 −23"),
        # The bid and the game are doubled, and so is the consolation.
        ("auction-quadrille", {}, {"deals": 48}, "5 tricks +12 +12 −18"),
        # The matadors draw 2, 1 and 1.
        ("auction-quadrille", {}, {}, "4 tricks, matadors +7 +11"),
        ("skat", {"bock": True}, {"bock": 3}, "Null +92 −184"),
        # The partners share the Stock, or double it.
        ("schafkopf", {"stock": True, "rufspiel": 2}, {"pool": 8}, "Rufspiel +2 +6 −6"),
    ],
)
def test_payouts_use_current_carry(start_device, tmp_path, game_name, options, carry, expected_row):
    driver = SessionDriver(tmp_path / "table", game_name, options=options)
    driver.save_session(driver.session.with_changes({"carry": carry}))
    device = start_device(driver.build_device_files())
    device.press("#menu", "Payouts")
    assert expected_row in read_all_pages(device)


@pytest.mark.parametrize(
    ("game_name", "labels", "expected_suits"),
    [
        ("quadrille", ("@0", "bid.solo-in:hearts"), ["Hearts"]),
        ("quadrille", ("@0", "bid.solo"), ["Clubs", "Diamonds", "Spades"]),
        ("german-solo", ("@0", "bid.solo-in:hearts"), ["Hearts"]),
    ],
)
def test_card_ranking_shows_suits_that_contract_allows(
    start_device, tmp_path, game_name, labels, expected_suits
):
    driver = SessionDriver(tmp_path / "table", game_name, entry_mode=MODE_CONTRACT_FIRST)
    driver.save_session(driver.session.with_changes({"carry": {"suit": "hearts"}}))
    driver.store.save_draft(driver.session, labels)
    device = start_device(driver.build_device_files())
    device.press("#menu", "Payouts", "Cards")
    text = read_all_pages(device)
    suits = [suit for suit in ("Clubs", "Diamonds", "Hearts", "Spades") if suit in text]
    assert suits == expected_suits
