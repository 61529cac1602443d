"""A session's summary tables, which the HTML page and the XLSX workbook share."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from spadille.i18n.hand_text import format_signed_amount
from spadille.session.payments import POOL_ACCOUNT
from spadille_host.i18n.formatting import Cell
from spadille_host.reports.score_sheet import ScoreSheet
from spadille_host.reports.score_sheet_row import EntryVersion
from spadille_host.reports.settlement import build_official_lists, convert_to_decimal
from spadille_host.reports.table import Table


def _build_table(
    sheet: ScoreSheet, title_key: str, column_keys: Sequence[str], rows: Sequence[Sequence[Cell]]
) -> Table:
    """Build a table with translated headings. Each of `column_keys` omits the prefix "column."."""
    translate = sheet.translator.translate
    return Table(translate(title_key), [translate(f"column.{key}") for key in column_keys], rows)


def _get_unit_name(sheet: ScoreSheet) -> str:
    if sheet.settlement.is_for_money:
        return sheet.settlement.currency
    return sheet.translator.translate("counters")


def build_standings_table(sheet: ScoreSheet) -> Table:
    unit_name = _get_unit_name(sheet)
    rows = [
        [result.rank, sheet.names[result.player], result.counter_total, result.amount, unit_name]
        for result in sheet.settlement.results
    ]
    return _build_table(sheet, "standings", ("place", "name", "counters", "result", "unit"), rows)


def build_transfers_table(sheet: ScoreSheet) -> Table:
    names = sheet.names | {POOL_ACCOUNT: sheet.translator.translate("the-pool")}
    rows = [
        [names[transfer.payer], names[transfer.receiver], transfer.amount, _get_unit_name(sheet)]
        for transfer in sheet.settlement.transfers
    ]
    return _build_table(sheet, "transfers", ("from", "to", "amount", "unit"), rows)


def build_official_list_table(sheet: ScoreSheet) -> Table:
    titles = {formatter.setup.game_name: formatter.title for formatter in sheet.formatters}
    rows = [
        [
            titles[game_name],
            list_row.rank,
            sheet.names[list_row.player],
            list_row.points,
            list_row.won_count,
            list_row.lost_count,
            list_row.list_total,
        ]
        for game_name, list_rows in build_official_lists(sheet.counted_entries).items()
        for list_row in list_rows
    ]
    column_keys = ("game", "place", "name", "own-points", "won", "lost", "list-total")
    return _build_table(sheet, "official-list", column_keys, rows)


def build_corrections_table(sheet: ScoreSheet) -> Table:
    voided_status = sheet.translator.translate("status.struck")
    rows = [
        [
            row.line_number,
            version.hand_number,
            version_number,
            version.description,
            version.reasons_text,
            format_payments(sheet, version),
            voided_status if version.entry.is_voided else None,
        ]
        for row in sheet.corrected_rows
        for version_number, version in enumerate(row.correction_history, 1)
    ]
    column_keys = ("line", "hand", "version", "description", "reasons", "payments", "status")
    return _build_table(sheet, "corrections", column_keys, rows)


def format_payments(sheet: ScoreSheet, version: EntryVersion) -> str:
    """Format the non-zero payments of `version` as in "Anna +7, Bodil −7"."""
    named_amounts = [*zip(version.seat_names, version.entry.payments, strict=False)]
    named_amounts.append((sheet.translator.translate("the-pool"), version.pool_payment))
    return ", ".join(
        [f"{name} {format_signed_amount(amount)}" for name, amount in named_amounts if amount]
    )


def build_rules_table(sheet: ScoreSheet) -> Table:
    rows = [
        [formatter.title, rule.label, rule.value]
        for formatter in sheet.formatters
        for rule in formatter.build_rule_rows()
    ]
    return _build_table(sheet, "rules", ("game", "rule", "value"), rows)


def build_notes_table(sheet: ScoreSheet) -> Table:
    rows = [[note] for note in sheet.warnings + explain_settlement(sheet)]
    return _build_table(sheet, "notes", ("note",), rows)


def explain_settlement(sheet: ScoreSheet) -> list[str]:
    """Return sentences that explain how the totals were converted into the results."""
    translate = sheet.translator.translate
    settlement = sheet.settlement
    money = settlement.money_settings

    def format_decimal(amount: Decimal) -> str:
        number = f"{amount:f}".replace(".", translate("decimal-mark"))
        return f"{number} {_get_unit_name(sheet)}".strip()

    def format_money(amount: int) -> str:
        return format_decimal(convert_to_decimal(amount))

    sentences = []
    if not sheet.table.is_ended:
        sentences.append(translate("terms.open"))
    if settlement.is_for_money:
        counter_value = format_money(money.counter_value)
        sentences.append(translate("terms.worth", counter_value, format_money(money.rounding_unit)))
    if settlement.pool_total:
        sentences.append(translate(f"terms.pool.{money.pool_recipient}", settlement.pool_total))
    if money.loss_cap:
        sentences.append(translate("terms.cap", format_money(money.loss_cap)))
    if money.box_mode != "none":
        sentences.append(translate(f"terms.box.{money.box_mode}"))
    if money.is_paid_each_hand() and not sheet.session.state.paid_fields.get("offset"):
        sentences.append(translate("terms.each"))
    elif any(settlement.paid_in_play.values()):
        sentences.append(translate("terms.paid"))
    if settlement.was_settled_earlier:
        names = sheet.names | {POOL_ACCOUNT: translate("the-pool")}
        remainder = "; ".join(
            f"{names[payer]} → {names[receiver]} {format_decimal(amount)}"
            for payer, receiver, amount in settlement.remaining_transfers
        )
        sentences.append(
            translate("terms.settled", remainder or translate("terms.settled.nothing"))
        )
    return sentences


def build_combined_summaries(sheets: Sequence[ScoreSheet]) -> list[Table]:
    """Return each summary table of all `sheets` combined, omitting those that have no rows."""
    builders = (
        build_standings_table,
        build_transfers_table,
        build_official_list_table,
        build_corrections_table,
        build_rules_table,
        build_notes_table,
    )
    tables = [_combine_tables(sheets, build_table) for build_table in builders]
    return [table for table in tables if table.rows]


def _combine_tables(
    sheets: Sequence[ScoreSheet], build_table: Callable[[ScoreSheet], Table]
) -> Table:
    """Concatenate one summary of all `sheets`, adding the date and the session id to each row."""
    tables = [build_table(sheet) for sheet in sheets]
    rows = [
        [sheet.date, *row, sheet.session_id]
        for sheet, table in zip(sheets, tables, strict=True)
        for row in table.rows
    ]
    translate = sheets[0].translator.translate
    headings = [translate("column.date"), *tables[0].headings, translate("column.session")]
    return Table(tables[0].title, headings, rows)
