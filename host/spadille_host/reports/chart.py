"""The geometry of a line chart, which the `render_chart` macro in templates/parts.html draws.

All lengths are in SVG user units.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

_CHART_WIDTH = 720
_LEFT_MARGIN = 52
_TOP_MARGIN = 12
_BOTTOM_MARGIN = 42
_MIN_PLOT_HEIGHT = 250
_LEGEND_SAMPLE_WIDTH = 34  # the piece of line between the plot and a curve's label
_LABEL_HEIGHT = 16
_MAX_LABEL_WIDTH = 260
_CHARACTER_WIDTH = 8.5
_TICK_GAP_CHARACTERS = 3
_MAX_GRID_INTERVALS = 7
# Okabe and Ito's colors for color-blind readers. Dashes distinguish the lines in black and white.
_COLORS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9")
_DASH_PATTERNS = ("none", "9 4", "2 4", "11 4 2 4", "5 5")


@dataclass
class ChartSeries:
    """One value for each step of the horizontal axis. A step with None is omitted from the line."""

    label: str
    values: Sequence[float | None]


class ChartPoint(NamedTuple):
    x: float
    y: float


class GridLine(NamedTuple):
    value: int
    y: float


class AxisTick(NamedTuple):
    label: str
    x: float


@dataclass
class ChartCurve:
    """A series as it is drawn."""

    label: str
    svg_points: str
    end_point: ChartPoint
    color: str
    dash_pattern: str
    label_y: float = 0


class LineChart:
    """The layout of a chart. `left`, `right`, `top` and `bottom` are the edges of the plot."""

    def __init__(
        self,
        title: str,
        axis_label: str,
        step_labels: Sequence[str],
        series_list: Sequence[ChartSeries],
    ) -> None:
        """Lay out `series_list`. `axis_label` and `step_labels` belong to the horizontal axis."""
        visible_series = [
            series for series in series_list if any(value is not None for value in series.values)
        ]
        max_label_length = max([len(series.label) for series in visible_series], default=0)
        self.title = title
        self.axis_label = axis_label
        self.label_width = min(max_label_length * _CHARACTER_WIDTH, _MAX_LABEL_WIDTH)
        self.left = _LEFT_MARGIN
        self.right = _CHART_WIDTH - _LEGEND_SAMPLE_WIDTH - self.label_width
        self.top = _TOP_MARGIN
        self.bottom = self.top + max(_MIN_PLOT_HEIGHT, _LABEL_HEIGHT * len(visible_series))
        self.width = _CHART_WIDTH
        self.height = self.bottom + _BOTTOM_MARGIN

        grid_values = _choose_grid_values(
            [value for series in visible_series for value in series.values if value is not None]
        )
        self._min_value = grid_values[0]
        self._max_value = grid_values[-1]
        self._last_step = max(len(step_labels) - 1, 1)
        self.grid_lines = [GridLine(value, self._calculate_y(value)) for value in grid_values]
        self.ticks = self._build_ticks(step_labels)
        self.curves = [
            self._build_curve(index, series) for index, series in enumerate(visible_series)
        ]
        self._position_labels()

    def _calculate_x(self, step: int) -> float:
        return round(self.left + (self.right - self.left) * step / self._last_step, 1)

    def _calculate_y(self, value: float) -> float:
        fraction = (float(value) - self._min_value) / (self._max_value - self._min_value)
        return round(self.bottom - (self.bottom - self.top) * fraction, 1)

    def _build_ticks(self, step_labels: Sequence[str]) -> list[AxisTick]:
        """Return ticks at round intervals that are wide enough for their labels."""
        max_label_length = max(map(len, step_labels), default=0)
        tick_width = (max_label_length + _TICK_GAP_CHARACTERS) * _CHARACTER_WIDTH
        stride = _round_up_interval(self._last_step * tick_width / (self.right - self.left))
        return [
            AxisTick(step_labels[step], self._calculate_x(step))
            for step in range(0, len(step_labels), stride)
        ]

    def _build_curve(self, series_index: int, series: ChartSeries) -> ChartCurve:
        points = [
            ChartPoint(self._calculate_x(step), self._calculate_y(value))
            for step, value in enumerate(series.values)
            if value is not None
        ]
        return ChartCurve(
            label=series.label,
            svg_points=" ".join([f"{x},{y}" for x, y in points]),
            end_point=points[-1],
            color=_COLORS[series_index % len(_COLORS)],
            dash_pattern=_DASH_PATTERNS[series_index % len(_DASH_PATTERNS)],
        )

    def _position_labels(self) -> None:
        """Put each label as close to the end of its curve as it can be without overlapping."""
        curves_from_top = sorted(self.curves, key=lambda curve: curve.end_point.y)
        min_y = float(self.top)
        for index, curve in enumerate(curves_from_top):
            labels_below = len(curves_from_top) - 1 - index
            max_y = self.bottom - _LABEL_HEIGHT * labels_below
            curve.label_y = min(max(curve.end_point.y, min_y), max_y)
            min_y = curve.label_y + _LABEL_HEIGHT


def _choose_grid_values(values: list[float]) -> range:
    """Return round numbers that span zero and all `values`, with at least one above zero."""
    min_value = min([0, *values])
    max_value = max([0, *values])
    interval = _round_up_interval(float(max_value - min_value) / _MAX_GRID_INTERVALS)
    first_multiple = math.floor(float(min_value) / interval)
    last_multiple = max(math.ceil(float(max_value) / interval), 1)
    return range(first_multiple * interval, last_multiple * interval + 1, interval)


def _round_up_interval(min_interval: float) -> int:
    """Return the first of 1, 2, 5, 10, 20, 50 and so on that is at least `min_interval`."""
    intervals = (digit * 10**exponent for exponent in count() for digit in (1, 2, 5))
    return next(interval for interval in intervals if interval >= min_interval)
