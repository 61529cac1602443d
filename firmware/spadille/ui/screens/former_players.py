"""Lays out the totals of the players who have left, when the score grid has no cell for them."""

from spadille.graphics.box import FONT_SMALL
from spadille.graphics.text_layout import CONTENT_WIDTH, stack_lines
from spadille.i18n.hand_text import format_signed_amount

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.graphics.box import View
    from spadille.ui.app_state import AppState
    from spadille.ui.screens.score_grid import ScoreCell


def build_former_players_line(state: AppState, cells: list[ScoreCell], top: int) -> View:
    """Return one line at `top` with the total of each of `cells` or, if too long, their sum."""
    translator = state.play_translator
    totals = ", ".join(["%s %s" % (cell.name, format_signed_amount(cell.total)) for cell in cells])
    text = translator.translate("former-players", totals, len(cells))
    if state.context.fonts.measure_width(FONT_SMALL, text) > CONTENT_WIDTH:
        total = format_signed_amount(sum([cell.total for cell in cells]))
        totals = "%s %s" % (translator.translate("several", len(cells)), total)
        text = translator.translate("former-players", totals, len(cells))
    return stack_lines(FONT_SMALL, [text], top)
