"""Describes what the reversal of a ledger event will change. This can read the whole ledger."""

from spadille.i18n.hand_text import format_signed_amount
from spadille.i18n.rule_text import format_setting, format_setting_value
from spadille.ledger.entry import KIND_UNDONE
from spadille.session.entry_index import EntryIndex
from spadille.ui.screens.standings import describe_entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ledger.entry import Entry
    from spadille.session.game_setup import GameSetup
    from spadille.session.money import MoneySettings
    from spadille.session.undo_search import LedgerEvent
    from spadille.ui.app_state import AppState

# An event that changed only the table is named after the first of these fields that it changed.
_TABLE_FIELDS = ("ended", "seats", "names", "dealer", "skipping", "money", "date", "entry", "carry")
# Comparing this many lines takes about two seconds. For more, only their number is stated.
_MAX_COMPARED_LINES = 100


def describe_reversal(state: AppState, event: LedgerEvent) -> tuple[list[str], bool]:
    """Return paragraphs that start with the name of `event`, and whether the game will change."""
    session = state.session
    if not event.line_numbers and "setup" not in event.previous_fields:
        return _describe_table_change(state, event), False
    ledger = state.context.store.get_ledger(session.session_id)
    current_index = EntryIndex(ledger, session.setup)
    restored_index = EntryIndex(ledger, session.setup, event.start_offset)
    restored_index.reader = current_index.reader
    line_count = event.previous_fields.get("lines", session.table.line_count)

    def read_versions(line_number: int) -> tuple[Entry | None, Entry | None]:
        restored = restored_index.read_entry(line_number) if line_number <= line_count else None
        return _drop_undone(current_index.read_entry(line_number)), _drop_undone(restored)

    with current_index.reader:
        current = restored = None
        if event.line_numbers:
            current, restored = read_versions(min(event.line_numbers))
        setup_ids = (session.setup.setup_id, event.previous_fields.get("setup"))
        if current and restored and current.setup_id != restored.setup_id:
            setup_ids = (current.setup_id, restored.setup_id)
        is_game_changed = False
        if setup_ids[1] is None:
            paragraphs = _describe_line_change(state, current_index, current, restored)
        else:
            current_setup = current_index.get_setup(setup_ids[0])
            restored_setup = current_index.get_setup(setup_ids[1])
            is_game_changed = current_setup.game_name != restored_setup.game_name
            change = _describe_setup_change(state, current_setup, restored_setup)
            paragraphs = [state.translate("change.setup"), change]
        if len(event.line_numbers) > 1:
            paragraphs.append(state.translate("preview.rescored", len(event.line_numbers)))
        total_changes: dict[int, int] = {}
        if len(event.line_numbers) <= _MAX_COMPARED_LINES:
            for line_number in event.line_numbers:
                for entry, sign in zip(read_versions(line_number), (-1, 1)):
                    if entry and entry.is_counted():
                        for player, amount in zip(entry.players, entry.payments):
                            total_changes[player] = total_changes.get(player, 0) + sign * amount
    players = sorted([player for player in total_changes if total_changes[player]])
    changes = [
        "%s %s" % (name, format_signed_amount(total_changes[player]))
        for name, player in zip(state.get_player_names(players), players)
    ]
    if changes:
        paragraphs.append(state.translate("preview.totals", ", ".join(changes)))
    return paragraphs, is_game_changed


def _drop_undone(entry: Entry | None) -> Entry | None:
    return entry if entry and entry.kind != KIND_UNDONE else None


def _describe_line_change(
    state: AppState, entry_index: EntryIndex, current: Entry | None, restored: Entry | None
) -> list[str]:
    """Name a line, and state how its `restored` version differs from the `current` one."""
    entry = restored or current
    if entry is None:  # its records are corrupt
        return [state.translate("change.line")]
    summary = ""
    if entry.is_hand():
        title = state.translate("change.hand", entry.hand_number)
        setup = entry_index.get_setup(entry.setup_id)
        if setup.game_name == state.session.game.name:  # two games do not fit in the heap
            summary = describe_entry(state, state.play_translator, entry, setup).summary
    else:
        title = state.play_translator.translate("entry." + entry.kind)
    if not current or not restored:
        return [title, summary]
    if current.is_counted() != restored.is_counted():
        message_key = "preview.counted" if restored.is_counted() else "preview.struck"
        return [title, summary, state.translate(message_key)]
    return [title, summary and state.translate("preview.becomes", summary)]


def _describe_setup_change(state: AppState, current: GameSetup, restored: GameSetup) -> str:
    """Return a text such as "Skat → Quadrille" or "Solo: 3 → 2"."""
    if current.game_name != restored.game_name:
        titles = [
            setup.definition["title"] if setup.definition else state.get_game_title(setup.game_name)
            for setup in (current, restored)
        ]
        return " → ".join(titles)
    game = state.session.game
    translator = state.context.catalogs.get_rules_translator(state.language, game)
    changes = []
    for setting in game.get_settings():
        current_value = current.stored_rules.get(setting.name, setting.default)
        restored_value = restored.stored_rules.get(setting.name, setting.default)
        if current_value != restored_value:
            current_text = format_setting(translator, setting, current_value).rstrip("†")
            restored_text = format_setting_value(translator, setting, restored_value)
            changes.append("%s → %s" % (current_text, restored_text))
    return ", ".join(changes)


def _describe_table_change(state: AppState, event: LedgerEvent) -> list[str]:
    """Name the main field that `event` changed, and state the value that it will get."""
    changed_fields = [field for field in _TABLE_FIELDS if field in event.previous_fields]
    if not changed_fields:
        return [state.translate("change.correction")]
    field = changed_fields[0]
    current = state.session.table
    restored = current.with_changes(event.previous_fields)
    names = restored.player_names
    detail = ""
    if field == "ended":
        detail = state.translate("preview.ended" if restored.is_ended else "preview.reopened")
    elif field == "seats":
        seated_names = ", ".join([names[player] for player in restored.seats])
        detail = state.translate("people.seated", seated_names)
    elif field == "names":
        pairs = zip(current.player_names, names)
        detail = ", ".join(["%s → %s" % pair for pair in pairs if pair[0] != pair[1]])
    elif field == "dealer":
        detail = state.translate("preview.dealer", names[restored.dealer])
    elif field == "skipping":
        skipping_names = ", ".join([names[player] for player in restored.skipping])
        message_key = "preview.skipping" if skipping_names else "preview.no-skipping"
        detail = state.translate(message_key, skipping_names)
    elif field == "money":
        detail = _describe_money_change(state, current.money, restored.money)
    elif field == "date":
        from spadille.ui.screens.date_picker import format_long_date

        date = restored.date
        date_text = format_long_date(state, date) if date else state.translate("date.none")
        detail = state.translate("preview.becomes", date_text)
    elif field == "entry":
        mode_text = state.translate("entry.way-%d" % restored.entry_mode)
        detail = state.translate("preview.becomes", mode_text)
    return [state.translate("change." + field), detail]


def _describe_money_change(state: AppState, current: MoneySettings, restored: MoneySettings) -> str:
    from spadille.ui.screens.money_settings import format_money_value

    changes = []
    for field in current.to_json():
        if current.get_value(field) != restored.get_value(field):
            values = [
                format_money_value(state, money, field, money.get_value(field))
                for money in (current, restored)
            ]
            changes.append("%s: %s" % (state.translate("money." + field), " → ".join(values)))
    return ", ".join(changes)
