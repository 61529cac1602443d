"""The JSON export, which holds everything in a ledger. export.schema.json describes its keys."""

import json
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from spadille.ledger.entry import CLUB_BOX
from spadille_host.reports.score_sheet import ScoreSheet
from spadille_host.reports.score_sheet_row import EntryVersion, ScoreSheetRow
from spadille_host.reports.settlement import (
    MoneyTransfer,
    SessionSettlement,
    build_official_lists,
    convert_to_decimal,
)
from spadille_host.reports.setup_formatter import SetupFormatter
from spadille_host.reports.table import Table
from spadille_host.reports.transfer_text import encode_account, encode_transfer

SCHEMA_VERSION = 1

type JsonObject = dict[str, object]


def render_json(document: object) -> bytes:
    """Render `document` as one line of JSON. It may contain dates, decimals and tables."""
    return json.dumps(document, ensure_ascii=False, default=_convert_for_json).encode() + b"\n"


def _convert_for_json(value: Table | Decimal | date) -> object:
    match value:
        case Table():
            return vars(value)
        case Decimal():
            return float(value)
        case date():
            return value.isoformat()


def build_export_document(sheets: Sequence[ScoreSheet]) -> JsonObject:
    return {
        "schema": SCHEMA_VERSION,
        "language": sheets[0].language,
        "sessions": [_encode_session(sheet) for sheet in sheets],
    }


def _encode_session(sheet: ScoreSheet) -> JsonObject:
    state = sheet.session.state
    formatters = [sheet.get_formatter(setup_id) for setup_id in sorted(sheet.session.setups)]
    rows = [_encode_row(sheet, row, is_undone=False) for row in sheet.rows]
    rows += [_encode_row(sheet, row, is_undone=True) for row in sheet.undone_rows]
    return {
        "id": sheet.session_id,
        "date": sheet.date,
        "ended": sheet.table.is_ended,
        "start": state.start_record.stored_fields,
        "players": [sheet.names[player] for player in sheet.players],
        "setups": [_encode_setup(formatter) for formatter in formatters],
        "lines": rows,
        "totals": _encode_account_amounts(sheet, sheet.totals),
        "settlement": _encode_settlement(sheet.settlement),
        "lists": _encode_official_lists(sheet),
        "table": sheet.table.stored_fields,
        "events": _encode_table_events(sheet),
        "damage": {"records": state.corrupt_record_count, "lost_lines": sheet.lost_line_numbers},
        "warnings": sheet.warnings,
    }


def _encode_setup(formatter: SetupFormatter) -> JsonObject:
    setup = formatter.setup
    return {
        "number": setup.setup_id,
        "game": setup.game_name,
        "title": formatter.title,
        "known": formatter.game is not None,
        "rules": setup.stored_rules,
        "definition": setup.definition,
    }


def _encode_row(sheet: ScoreSheet, row: ScoreSheetRow, is_undone: bool) -> JsonObject:
    earlier_versions = [version for version in row.versions if version is not row.current]
    return {
        "line": row.line_number,
        "status": "taken-back" if is_undone else row.status,
        "entry": _encode_version(sheet, row.current) if row.current else None,
        "earlier": [_encode_version(sheet, version) for version in earlier_versions],
        "totals": None if is_undone else _encode_account_amounts(sheet, row.running_totals),
    }


def _encode_version(sheet: ScoreSheet, version: EntryVersion) -> JsonObject:
    entry = version.entry
    if version.is_undone:
        return {"kind": entry.kind}
    return {
        "kind": entry.kind,
        "hand": version.hand_number,
        "struck": entry.is_voided,
        "setup": entry.setup_id,
        "dealer": entry.dealer,
        "seats": version.active_players,
        "sitting_out": version.sitting_out,
        "skipped": entry.skipped_players,
        "facts": version.facts,
        "description": version.description,
        "reasons": entry.reasons.split(),
        "explanation": version.reasons_text,
        "payments": _encode_account_amounts(sheet, version.payments),
        "transfers": [encode_transfer(transfer) for transfer in version.transfers],
        "points": _list_player_amounts(sheet, version.points) if version.points else None,
        "list": _list_player_amounts(sheet, version.list_points) if version.points else None,
        "calls": [{"seat": call.seat, "bid": call.bid} for call in version.parse_calls()],
        "tricks": [int(seat) for seat in entry.trick_winners],
        "carry_before": entry.carry_before,
        "carry_after": entry.carry_after,
    }


def _list_player_amounts(sheet: ScoreSheet, amounts: dict[int, int]) -> list[int]:
    return [amounts.get(player, 0) for player in sheet.players]


def _encode_account_amounts(sheet: ScoreSheet, amounts: dict[int, int]) -> JsonObject:
    return {
        "players": _list_player_amounts(sheet, amounts),
        "box": amounts.get(CLUB_BOX, 0),
        "pool": -sum(amounts.values()),
    }


def _encode_money_transfers(transfers: list[MoneyTransfer]) -> list[JsonObject]:
    return [
        {"from": encode_account(payer), "to": encode_account(receiver), "amount": amount}
        for payer, receiver, amount in transfers
    ]


def _encode_settlement(settlement: SessionSettlement) -> JsonObject:
    money = settlement.money_settings
    return {
        "currency": settlement.currency,
        "worth": convert_to_decimal(money.counter_value),
        "coin": convert_to_decimal(money.rounding_unit),
        "cap": convert_to_decimal(money.loss_cap),
        "results": [
            {
                "place": result.rank,
                "player": encode_account(result.player),
                "total": result.counter_total,
                "amount": result.amount,
                "paid": settlement.paid_in_play[result.player],
            }
            for result in settlement.results
        ],
        "transfers": _encode_money_transfers(settlement.transfers),
        "remaining": _encode_money_transfers(settlement.remaining_transfers),
    }


def _encode_official_lists(sheet: ScoreSheet) -> JsonObject:
    return {
        game_name: [
            {
                "player": row.player,
                "place": row.rank,
                "points": row.points,
                "won": row.won_count,
                "lost": row.lost_count,
                "total": row.list_total,
            }
            for row in rows
        ]
        for game_name, rows in build_official_lists(sheet.counted_entries).items()
    }


def _encode_table_events(sheet: ScoreSheet) -> list[JsonObject]:
    """Return the changes to the table state, the undos and the redos, in order."""
    return [
        {"event": event.event_number, "kind": event.kind, "content": event.content}
        for event in sheet.session.table_events
    ]
