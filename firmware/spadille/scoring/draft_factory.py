"""Creation of the right kind of draft for an entry mode."""

from spadille.scoring.hand_draft import MODE_AFTER_HAND, HandDraft

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.game import Deal


def create_draft(deal: Deal, entry_mode: int) -> HandDraft:
    """Return a draft for `deal` with no question yet: call `advance` or `replay_labels` on it."""
    facts = deal.game.get_known_facts(deal).copy()
    if entry_mode == MODE_AFTER_HAND:
        return HandDraft(deal, facts, entry_mode)
    # Imported on demand to save heap: most tables enter a hand after play.
    from spadille.scoring.live_play import LiveDraft

    return LiveDraft(deal, facts, entry_mode)


def start_draft(deal: Deal, entry_mode: int = MODE_AFTER_HAND) -> HandDraft:
    """Return a draft for `deal` at its first question."""
    return create_draft(deal, entry_mode).advance()
