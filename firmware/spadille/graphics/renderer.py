"""Finds the regions that differ between two views, and renders any region on demand.

A frame buffer would take 15,000 bytes of heap, so the displayed view is the only record of the
picture. The panel driver requests pixels in horizontal bands as it sends them.
"""

from collections import namedtuple

from spadille.graphics.dirty_regions import DirtyRegion, find_dirty_regions
from spadille.graphics.rasterizer import BAND_PADDING_BYTES, render_band

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    from spadille.graphics.box import View
    from spadille.graphics.fonts import Fonts

    class RenderPlan(NamedTuple):
        """Holds the regions to send to the panel in order to replace `base_view` with `view`."""

        view: View
        dirty_regions: list[DirtyRegion]
        base_view: View
else:
    RenderPlan = namedtuple("RenderPlan", ("view", "dirty_regions", "base_view"))

_BAND_BYTES = 2400


class Renderer:
    """Tracks the view that is on the panel, and renders it."""

    def __init__(self, fonts: Fonts) -> None:
        self.fonts = fonts
        self.displayed_view: View = []
        self.band_buffer = memoryview(bytearray(_BAND_BYTES + 2 * BAND_PADDING_BYTES))
        # The region of `displayed_view` whose pixels are in `band_buffer`, if any.
        self._buffered_region: DirtyRegion | None = None

    def update_view(self, view: View) -> list[DirtyRegion]:
        """Make `view` the displayed view, and return the regions that must be sent to the panel."""
        return self.apply_plan(self.plan_view(view))

    def plan_view(self, view: View) -> RenderPlan:
        """Compare `view` with the displayed view, which stays unchanged."""
        # No band is being sent during this call, so the buffer can serve as scratch memory.
        self._buffered_region = None
        dirty_regions = find_dirty_regions(
            self.band_buffer, self.fonts.font_table, view, self.displayed_view
        )
        return RenderPlan(view, dirty_regions, self.displayed_view)

    def apply_plan(self, plan: RenderPlan) -> list[DirtyRegion]:
        """Do the same as `update_view(plan.view)`, reusing the comparison if it is still valid."""
        if plan.base_view is not self.displayed_view:
            plan = self.plan_view(plan.view)
        self.displayed_view = plan.view
        self._buffered_region = None
        return plan.dirty_regions

    def render_rows(self, left: int, right: int, top: int, bottom: int) -> memoryview:
        """Render the first rows of a region, as many as fit in the band buffer.

        The bounds are those of a `DirtyRegion`. A set bit is a white pixel. The result is valid
        until the next call of any method.
        """
        row_bytes = right + 1 - left
        row_count = min(bottom + 1 - top, _BAND_BYTES // row_bytes)
        region = DirtyRegion(left, right, top, top + row_count - 1)
        # The panel has two memory planes, so the driver may request the same rows twice in a row.
        if region != self._buffered_region:
            fonts = self.fonts
            render_band(
                self.band_buffer, region, self.displayed_view, fonts.font_table, fonts.load_page
            )
            self._buffered_region = region
        return self.band_buffer[BAND_PADDING_BYTES : BAND_PADDING_BYTES + row_count * row_bytes]
