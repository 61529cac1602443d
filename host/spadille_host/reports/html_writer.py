"""Sessions as one printable HTML page."""

from collections.abc import Sequence

from spadille.i18n.hand_text import format_signed_amount
from spadille_host.reports import summary_tables
from spadille_host.reports.chart import ChartSeries, LineChart
from spadille_host.reports.jinja_environment import get_environment
from spadille_host.reports.score_sheet import ScoreSheet


def render_html(sheets: Sequence[ScoreSheet]) -> bytes:
    template = get_environment(sheets[0].language).get_template("evenings.html")
    return template.render(sheets=sheets, **TEMPLATE_HELPERS).encode()


def build_totals_chart(sheet: ScoreSheet) -> LineChart:
    """Chart the totals after each hand. A curve spans only the hands that its player attended."""
    totals_by_hand: dict[int, dict[int, int]] = {0: {}}
    first_step_by_player: dict[int, int] = {}
    last_step_by_player: dict[int, int] = {}
    hand_number = 0
    for row in sheet.rows:
        # A row that is not a hand, such as a penalty, is added to the previous hand's step.
        if row.current and row.current.hand_number:
            hand_number = row.current.hand_number
        for lost_hand_number in range(len(totals_by_hand), hand_number):
            totals_by_hand[lost_hand_number] = totals_by_hand[lost_hand_number - 1]
        totals_by_hand[hand_number] = row.running_totals
        if row.current:
            for player in row.current.entry.players:
                first_step_by_player.setdefault(player, max(hand_number - 1, 0))
                last_step_by_player[player] = hand_number

    series_list = []
    for player in sheet.players:
        if player not in first_step_by_player:
            continue
        attended_steps = range(first_step_by_player[player], last_step_by_player[player] + 1)
        values = [
            totals.get(player, 0) if step in attended_steps else None
            for step, totals in totals_by_hand.items()
        ]
        label = f"{sheet.names[player]} {format_signed_amount(sheet.totals.get(player, 0))}"
        series_list.append(ChartSeries(label, values))
    translate = sheet.translator.translate
    step_labels = [str(step) for step in totals_by_hand]
    return LineChart(translate("chart"), translate("hands"), step_labels, series_list)


# The variables that templates/evening.html needs in addition to `sheet`.
TEMPLATE_HELPERS = {"build_totals_chart": build_totals_chart, "summary_tables": summary_tables}
