"""Screenshots for the manual and the table cards, from a short session on the simulator."""

import io
import json
import tempfile
from pathlib import Path

from spadille_host.sim import Simulator

PLAYER_NAMES = ["Anna", "Bodil", "Carl", "Dorte"]
# For each screenshot, the keys that lead to it from the previous one. A digit is an answer key,
# B is Back, M is Menu, and spaces are ignored.
KEY_SEQUENCES = {
    "question": "212 1111 11  24113 5 33112 41213 2413  13",
    "standings": "314",
    "undo": "B",
    "menu": "B M",
    "payouts": "1",
    "live": "M M 4 1 5 1 4 5 5 5 3 2 1 4 1",
    "result": "M 5 5 1 2",
}
_SPECIAL_KEYS = {"B": "#back", "M": "#menu"}


def capture_screenshots(language: str) -> dict[str, bytes]:
    """Return a PNG image for each name in KEY_SEQUENCES, with the device set to `language`."""
    money = {"worth": 5000, "coin": 5000, "currency": "€" if language == "de" else "kr"}
    config = {"language": language, "club": PLAYER_NAMES, "money": money}
    files = {
        "/config.json": json.dumps(config).encode(),
        "/settings.json": b'{"date": "2027-01-05"}',
    }
    screenshots = {}
    with (
        tempfile.TemporaryDirectory() as directory,
        Simulator(Path(directory, "flash"), files=files) as device,
    ):
        for name, keys in KEY_SEQUENCES.items():
            for key in keys.replace(" ", ""):
                device.press(_SPECIAL_KEYS.get(key, "#" + key))
            png_buffer = io.BytesIO()
            device.panel.to_image().save(png_buffer, "PNG", optimize=True)
            screenshots[name] = png_buffer.getvalue()
    return screenshots
