"""A hand on the emulated chip gives the simulator's pictures and ledger."""

from emulator.pico import EmulatedPico
from spadille_host.sim.simulator import KEY_IDS
from support.evenings import SessionDriver


def test_chip_scores_hand_like_simulator(image_path, firmware_files, start_device, tmp_path):
    driver = SessionDriver(tmp_path / "session")
    simulator = start_device(driver.build_device_files(), usb=False)
    pico = EmulatedPico(image_path, firmware_files | driver.build_device_files())
    pico.power_on()
    for label in ("Anna", "Carl", "Better", "Won", "3"):
        pico.run_for(500)
        pico.press_key(KEY_IDS.index(simulator.get_key_id(label)))
        simulator.press(label)
        assert pico.panel.picture == simulator.panel.picture
    pico.run_for(2000)
    ledger_path = f"/sessions/{driver.ledger_path.name}"
    chip_ledger = pico.chip.read_files()[ledger_path]
    assert chip_ledger == simulator.files()[ledger_path] != driver.ledger_path.read_bytes()
    assert "Bodil and Dorte pay 7 each" in simulator.text()
    assert pico.heap.min_free_bytes >= 24 * 1024
