"""Ledger data that is derived from a session's ledger: corrupt, re-encoded or invalid copies."""

import json
import re
from binascii import crc32

from spadille.ledger.record_codec import ENTRY_RECORD_KINDS, decode_record

_INVALID_JSON_VALUES = (
    *(None, True, -1, 0, 1, 7, 300, 4000, 10**9, -(10**30), 10**400, 1.5, float("nan")),
    *("", "x", "skat", "../x", "\ud800", "\x00", "2027-13-45", "0001-01-01", "x" * 5000),
    *([], [[]], [None], [-5], [0, 0], [99], ["x"], [1.5], {}, {"x": {}}, {"pool": "x"}),
)
_INVALID_ROW_VALUES = (
    *(b"", b"0", b"1", b"-1", b"-2", b"7", b"200", b"4000", b"999999999999", b"9" * 5000, b"1.5"),
    *(b"x", b"Y", b"null", b"NaN", b'"x"', b"[]", b"{}", b"\xff", b"@9", b"{0}", b"[" * 100_000),
    *(b"taken-back", b"penalty", b"share-out", b"pool:1,2", b'pool:"x",[]', b"game:x:y:z"),
)
_RECORD_KINDS = (b"start", b"setup", b"table", b"hand", b"entry", b"undo", b"redo", b"x", b"")


def encode_line(body):
    """Return the line, without newlines, that holds `body` and its correct checksum."""
    return b"%08x %s" % (crc32(body), body)


def convert_to_windows_text(data):
    return b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")


def remove_events(data, event_numbers):
    """Return `data` without any trace of `event_numbers`, as a recovery from flash can leave it."""
    lines = filter(None, data.splitlines())
    return b"".join(
        b"\n%s\n" % line for line in lines if decode_record(line).event_number not in event_numbers
    )


def mutate_ledger(data, rng):
    """Return `data` with a few random changes. Most keep the checksum of their record correct."""
    lines = list(filter(None, data.splitlines()))
    for _ in range(rng.choice([1, 1, 1, 2, 3, 8])):
        if not lines:
            break
        # The opening records have the most fields.
        index = rng.randrange(len(lines) if rng.random() < 0.6 else min(6, len(lines)))
        line = lines[index]
        action = rng.randrange(14)
        if action == 0:
            del lines[index : index + rng.choice([1, 2, 10, 1000])]
        elif action == 1:
            lines.insert(index, rng.choice(lines))
        elif action == 2:
            lines[index] = line[: rng.randrange(len(line))] + rng.randbytes(3)
        else:
            replacement = encode_line(_mutate_body(line[9:], rng))
            lines = [replacement if other == line else other for other in lines]
    return b"".join(b"\n%s\n" % line for line in lines)


def _mutate_body(body, rng):
    event_number, kind, content = (*body.split(b" ", 2), b"", b"")[:3]
    action = rng.randrange(20)
    if action == 0:
        return rng.choice(_INVALID_ROW_VALUES)
    if action == 1:
        event_number = rng.choice(_INVALID_ROW_VALUES)
    elif action == 2:
        kind = rng.choice(_RECORD_KINDS)
    elif action == 3 or kind in ENTRY_RECORD_KINDS:
        tokens = re.split(rng.choice([rb"([|])", rb"([|,: ;])"]), content + b"|" * rng.randrange(9))
        tokens[rng.randrange(0, len(tokens), 2)] = rng.choice(_INVALID_ROW_VALUES)
        content = b"".join(tokens)
    else:
        try:
            content = json.dumps(_mutate_json(json.loads(content), rng)).encode()
        except ValueError, RecursionError:
            content = b"{}"
    return b" ".join([event_number, kind, content])


def _mutate_json(value, rng):
    if not value or not isinstance(value, dict | list) or rng.random() < 0.1:
        return rng.choice(_INVALID_JSON_VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.1:
        del value[key]
    else:
        value[key] = _mutate_json(value[key], rng)
    return value
