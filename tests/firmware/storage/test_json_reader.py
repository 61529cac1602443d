"""Reading a JSON file in pieces gives what `json.loads` gives."""

import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spadille.storage.json_reader import Span, index_object, read_value

TEXTS = st.text('aø"\\{}[],: ', max_size=200)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda members: st.lists(members) | st.dictionaries(TEXTS, members),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dictionaries(TEXTS, VALUES), st.sampled_from([None, 1]))
def test_members_equal_those_of_json_loads(content, indent):
    data = json.dumps(content, indent=indent, ensure_ascii=False).encode()
    file = io.BytesIO(data)
    spans = index_object(file, Span(0, len(data)))
    assert {key: read_value(file, span) for key, span in spans.items()} == content


@pytest.mark.parametrize("data", [b"", b"{", b'{"club": ["Anna"', b"[1, 2]", b'{"a: 1}'])
def test_incomplete_or_other_value_raises_value_error(data):
    with pytest.raises(ValueError, match="JSON"):
        index_object(io.BytesIO(data), Span(0, len(data)))
