"""The compiler from message files to the device's catalog assets.

`spadille.i18n.translator` describes the format of a bucket, and `spadille.i18n.catalog_cache`
reads the assets.
"""

import struct
import zlib
from itertools import accumulate

from spadille.i18n.translator import BUCKET_HEADER_FORMAT, CATALOG_SLOT_COUNT, LANGUAGES
from spadille.scoring.games import load_game
from spadille_host.i18n.catalogs import Messages, load_messages, read_message_file, select_templates
from spadille_host.i18n.game_index import list_game_names

# MicroPython appends a zero byte, so a full bucket takes exactly 1 KB of heap.
MAX_BUCKET_BYTES = 1023
# Only the menus show messages with these prefixes. They go into separate "about-" catalogs, which
# the device reads from flash at each lookup.
_RULE_KEY_PREFIXES = (
    "setting.",
    "own.setting.",
    "fact.",
    "key.fact.",
    "ranking.",
    "sample.",
    "payout.",
)


def build_catalog_assets() -> dict[str, bytes]:
    """Return every catalog in every language, and the list of games, by asset name."""
    assets = {
        f"{catalog_name}.{language}": compile_catalog(messages, language)
        for catalog_name, messages in _collect_device_messages().items()
        for language in LANGUAGES
    }
    game_rows = [f"{name} {load_game(name).seat_count}" for name in list_game_names()]
    assets["games"] = " ".join(game_rows).encode()
    return assets


def _collect_device_messages() -> dict[str, Messages]:
    """Return the messages of each device catalog, by catalog name."""
    unsplit_catalogs = {
        "play": load_messages("common") | load_messages("play"),
        "table-game": load_messages("table-game"),
    }
    for game_name in list_game_names():
        unsplit_catalogs[f"game-{game_name}"] = load_messages(f"games/{game_name}")

    catalogs = {"menus": load_messages("menus") | _collect_game_titles()}
    for catalog_name, messages in unsplit_catalogs.items():
        play_messages = catalogs[catalog_name] = {}
        rule_messages = catalogs[f"about-{catalog_name}"] = {}
        for key, templates in messages.items():
            if key.startswith(_RULE_KEY_PREFIXES):
                rule_messages[key] = templates
            else:
                play_messages[key] = templates
    return catalogs


def _collect_game_titles() -> Messages:
    """Return each game's title and key label, so that the game picker loads no game catalog."""
    titles: Messages = {}
    for game_name in list_game_names():
        entries = read_message_file(f"games/{game_name}")  # a title is never inherited
        titles[f"game.{game_name}"] = entries["title"]
        titles[f"key.game.{game_name}"] = entries.get("key.title", entries["title"])
    return titles


def compile_catalog(messages: Messages, language: str) -> bytes:
    """Compile the templates of `messages` in `language` into a sequence of buckets.

    Each bucket holds as many adjacent slots as fit into MAX_BUCKET_BYTES.
    """
    slots: list[dict[str, str]] = [{} for _ in range(CATALOG_SLOT_COUNT)]
    for key, template in select_templates(messages, language).items():
        slots[_hash_key(key)[0] % CATALOG_SLOT_COUNT][key] = template

    catalog = b""
    while slots:
        slot_count, bucket = _fill_bucket(slots)
        catalog += struct.pack(BUCKET_HEADER_FORMAT, slot_count, len(bucket)) + bucket
        slots = slots[slot_count:]
    return catalog


def _fill_bucket(slots: list[dict[str, str]]) -> tuple[int, bytes]:
    """Return how many of the first `slots` fit into one bucket, and that bucket."""
    templates: dict[str, str] = {}
    slot_count = 0
    for slot in slots:
        if _measure_bucket(templates | slot) > MAX_BUCKET_BYTES:
            break
        templates |= slot
        slot_count += 1
    if slot_count == 0:
        raise ValueError(
            f"the messages {list(slots[0])} share a slot and exceed {MAX_BUCKET_BYTES} bytes: "
            f"shorten one, or double CATALOG_SLOT_COUNT"
        )
    return slot_count, _encode_bucket(templates)


def _measure_bucket(templates: dict[str, str]) -> int:
    return _measure_index(len(templates)) + len("".join(templates.values()).encode())


def _measure_index(message_count: int) -> int:
    """Return the size in bytes of a bucket's message count, key hashes and offsets."""
    return 4 + 4 * message_count + 2 * (message_count + 1)


def _encode_bucket(templates: dict[str, str]) -> bytes:
    message_count = len(templates)
    encoded_templates = [template.encode() for template in templates.values()]
    offsets = accumulate(map(len, encoded_templates), initial=_measure_index(message_count))
    return b"".join(
        [
            struct.pack("<I", message_count),
            *map(_hash_key, templates),
            struct.pack(f"<{message_count + 1}H", *offsets),
            *encoded_templates,
        ]
    )


def _hash_key(message_key: str) -> bytes:
    return struct.pack("<I", zlib.crc32(message_key.encode()))
