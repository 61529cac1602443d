"""The size of a workbook's text once its shared strings are expanded.

An XLSX file stores each distinct string once, but Calamine copies it for every cell that uses it.
"""

import zipfile
from collections.abc import Callable
from xml.parsers import expat

_SHARED_STRINGS_SUFFIX = "sharedstrings.xml"
_MIN_CELL_BYTES = len('<c t="s"><v>0</v></c>')


def is_text_size_within(archive: zipfile.ZipFile, max_bytes: int) -> bool:
    """Return whether the cells of the workbook `archive` refer to at most `max_bytes` of text."""
    string_sizes: list[int] = []
    other_members = []
    for member in archive.infolist():
        if member.filename.lower().endswith(_SHARED_STRINGS_SUFFIX):
            _scan_elements(
                archive.read(member), "si", lambda _, text: string_sizes.append(len(text.encode()))
            )
        elif member.filename.lower().endswith(".xml"):
            other_members.append(member)

    # This upper bound saves parsing the sheets of most workbooks.
    max_value_count = sum(member.file_size for member in other_members) // _MIN_CELL_BYTES
    if max_value_count * max(string_sizes, default=0) <= max_bytes:
        return True
    total_bytes = 0

    def add_cell(attributes: dict[str, str], text: str) -> None:
        nonlocal total_bytes
        if attributes.get("t") == "s" and text.strip():
            total_bytes += string_sizes[int(text)]

    for member in other_members:
        _scan_elements(archive.read(member), "c", add_cell)
    return total_bytes <= max_bytes


def _scan_elements(
    xml_content: bytes, tag_name: str, handle_element: Callable[[dict[str, str], str], None]
) -> None:
    """Call `handle_element` with the attributes and the text of each element `tag_name`."""
    element_attributes: dict[str, str] = {}
    text_parts: list[str] = []

    def start_element(name: str, attributes: dict[str, str]) -> None:
        nonlocal element_attributes
        if name.rpartition(":")[2] == tag_name:
            element_attributes = attributes
            text_parts.clear()

    def end_element(name: str) -> None:
        if name.rpartition(":")[2] == tag_name:
            handle_element(element_attributes, "".join(text_parts))

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start_element
    parser.EndElementHandler = end_element
    parser.CharacterDataHandler = text_parts.append
    parser.Parse(xml_content, True)
