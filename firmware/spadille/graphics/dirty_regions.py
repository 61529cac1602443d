"""Finds the regions of the screen that must be sent to the panel when the view changes.

The loops are compiled by viper. `rasterizer` explains how that restricts their style.
"""

# pyright: reportIndexIssue=false, reportArgumentType=false, reportInvalidTypeForm=false
# pyright: reportGeneralTypeIssues=false, reportAssignmentType=false, reportCallIssue=false
# pyright: reportAttributeAccessIssue=false, reportReturnType=false
# pyright: reportPossiblyUnboundVariable=false
import sys
from collections import namedtuple

from spadille.graphics.rasterizer import extend_row_spans, fill_words, has_viper

if sys.implementation.name == "micropython":
    import micropython
    from micropython import const
else:
    from spadille.viper_fallback import const, micropython

if not has_viper:
    from spadille.viper_fallback import ptr8, ptr16, ptr32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    from spadille.graphics.box import View

    class DirtyRegion(NamedTuple):
        """Holds the inclusive bounds of a region: byte columns (8 pixels each) and pixel rows."""

        left: int
        right: int
        top: int
        bottom: int
else:
    DirtyRegion = namedtuple("DirtyRegion", ("left", "right", "top", "bottom"))

_SCREEN_HEIGHT = const(300)
_ROW_BYTES = const(50)
_MATCHED = const(0xFF)  # replaces the position hash of a box that is in both views
# Setting up and rendering one more region takes as long as sending this many bytes.
_REGION_COST_BYTES = const(320)

# The scratch buffer is an array of 16-bit values. It starts with the span of each screen row (see
# `extend_row_spans`). Then come the records of runs: groups of adjacent rows with the same span.
# The first record is a sentinel of zeros. A record has these fields:
_TOP = const(0)
_BOTTOM = const(1)
_START_FROM_RIGHT = const(2)
_END = const(3)
_BEST_COST = const(4)  # the lowest cost of sending this run and all runs above it
_BEST_FIRST_RUN = const(5)  # the first run in the last region of that solution
_BEST_SPAN = const(6)  # that region's start (high byte) and end (low byte)
_RUN_LENGTH = const(7)
_SENTINEL_RUN = const(_SCREEN_HEIGHT)
_LAST_POSSIBLE_RUN = const(_SENTINEL_RUN + 63 * _RUN_LENGTH)  # it absorbs all further rows


def find_dirty_regions(
    scratch: memoryview, font_table: bytes, new_view: View, old_view: View
) -> list[DirtyRegion]:
    """Return regions that cover every pixel that differs between the views, the lowest first.

    This overwrites `scratch`, which needs about 1,500 bytes.
    """
    _mark_changed_rows(scratch, font_table, new_view, old_view)
    return _merge_rows_into_regions(scratch)


@micropython.viper
def _mark_changed_rows(scratch: object, font_table: object, new_view: object, old_view: object):  # noqa: ANN202
    """Clear `scratch`, and extend its row spans over each box that is in only one of the views.

    Comparing whole boxes is slow, so a hash of their positions is compared first.
    """
    fill_words(ptr32(scratch), (_LAST_POSSIBLE_RUN + _RUN_LENGTH) >> 1, 0)
    old_count = int(len(old_view))
    hash_buffer = bytearray(old_count)
    old_hashes = ptr8(hash_buffer)
    for index in range(old_count):
        box = old_view[index]
        old_hashes[index] = (int(box.x) + int(box.y)) & 0x7F
    for box in new_view:
        new_hash = (int(box.x) + int(box.y)) & 0x7F
        index = 0
        while index < old_count and not (old_hashes[index] == new_hash and old_view[index] == box):
            index += 1
        if index < old_count:
            old_hashes[index] = _MATCHED
        else:
            extend_row_spans(scratch, font_table, box)
    for index in range(old_count):
        if old_hashes[index] != _MATCHED:
            extend_row_spans(scratch, font_table, old_view[index])


@micropython.viper
def _merge_rows_into_regions(scratch: object) -> object:
    """Return the vertically stacked regions that cover the marked rows at the lowest cost."""
    runs = row_spans = ptr16(scratch)

    # Group the marked rows into runs.
    last_run = _SENTINEL_RUN
    for y in range(_SCREEN_HEIGHT):
        if row_spans[y]:
            if last_run == _SENTINEL_RUN or (
                row_spans[y] != row_spans[y - 1] and last_run < _LAST_POSSIBLE_RUN
            ):
                last_run += _RUN_LENGTH
                runs[last_run + _TOP] = y
            if row_spans[y] & 0xFF > runs[last_run + _START_FROM_RIGHT]:
                runs[last_run + _START_FROM_RIGHT] = row_spans[y] & 0xFF
            if row_spans[y] >> 8 > runs[last_run + _END]:
                runs[last_run + _END] = row_spans[y] >> 8
            runs[last_run + _BOTTOM] = y

    # Dynamic programming: for each run, try every start for the region that ends with that run.
    for run in range(_SENTINEL_RUN + _RUN_LENGTH, last_run + _RUN_LENGTH, _RUN_LENGTH):
        start_from_right = 0
        end = 0
        runs[run + _BEST_COST] = 0xFFFF
        for first_run in range(run, _SENTINEL_RUN, -_RUN_LENGTH):
            if runs[first_run + _START_FROM_RIGHT] > start_from_right:
                start_from_right = runs[first_run + _START_FROM_RIGHT]
            if runs[first_run + _END] > end:
                end = runs[first_run + _END]
            row_count = runs[run + _BOTTOM] + 1 - runs[first_run + _TOP]
            cost = (start_from_right + end - _ROW_BYTES) * row_count + _REGION_COST_BYTES
            cost += runs[first_run - _RUN_LENGTH + _BEST_COST]
            if cost < runs[run + _BEST_COST]:
                runs[run + _BEST_COST] = cost
                runs[run + _BEST_FIRST_RUN] = first_run
                runs[run + _BEST_SPAN] = (start_from_right << 8) | end

    # Follow the best solution upwards from the last run.
    regions = []
    while last_run > _SENTINEL_RUN:
        first_run = runs[last_run + _BEST_FIRST_RUN]
        left = _ROW_BYTES - (runs[last_run + _BEST_SPAN] >> 8)
        right = (runs[last_run + _BEST_SPAN] & 0xFF) - 1
        regions.append(DirtyRegion(left, right, runs[first_run + _TOP], runs[last_run + _BOTTOM]))
        last_run = first_run - _RUN_LENGTH
    return regions
