"""The self-test, started by a held key and over USB."""

import ast
from concurrent.futures import ThreadPoolExecutor

from spadille.graphics.box import STYLE_INVERSE
from spadille_host.sim.simulator import KEY_IDS
from support.stub_device import read_digits, run_mpremote

ROW_BYTES = 50
KEY_3_PIN = 4


def build_report_code(arguments=""):
    return (
        "import spadille_bundle; from spadille.runtime import self_test; "
        f"print(self_test.report({arguments}))"
    )


def get_highlighted_labels(device):
    return [box.text for box in device.view() if box.text and box.style & STYLE_INVERSE]


def test_key_held_at_power_up_runs_self_test(start_stub_device):
    device = start_stub_device(usb=False)
    assert not device.evaluate("'spadille.runtime.self_test' in sys.modules")
    device.power_cut()
    device.power_on(holding="#3")
    assert "Battery good: 4.1 V" in device.text()
    assert get_highlighted_labels(device) == []
    black_row = bytes(ROW_BYTES)
    assert device.panel.picture[:ROW_BYTES] == device.panel.picture[-ROW_BYTES:] == black_row
    device.press("#2", "#back")
    assert get_highlighted_labels(device) == ["2", "Back"]
    device.press(*KEY_IDS)
    assert "All keys work" in device.text()
    device.press("#1", "#5")
    assert read_digits(device) == "5"
    assert device.panel.picture[-ROW_BYTES:] == b"\xff" * ROW_BYTES


def test_self_test_with_stuck_key_times_out_and_starts_app(start_stub_device):
    device = start_stub_device()
    device.power_cut()
    device.board.schedule_edge(time_us=0, pin=KEY_3_PIN, level=0)
    device.power_on()
    assert "Self-test" in device.text()
    device.wait(70_000)
    device.press("#1")
    assert read_digits(device) == "1"


def test_report_over_usb_lists_pressed_keys(start_stub_device):
    device = start_stub_device(board="pico-w")
    status = ast.literal_eval(run_mpremote(device, "exec", build_report_code()))
    assert status == {"board": "pico-w", "battery": "usb", "millivolts": 4799, "held": []}
    with ThreadPoolExecutor() as executor:
        output_future = executor.submit(run_mpremote, device, "exec", build_report_code("30000"))
        while len(device.panel.refreshes) < 2 and not output_future.done():
            device.settle()
        device.press("#1", "#menu")
        device.wait(40_000)
        status = ast.literal_eval(output_future.result())
    assert status["panel"]
    assert status["pressed"] == ["key1", "menu"]
    assert device.panel.is_asleep
