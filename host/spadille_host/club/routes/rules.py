"""Forms for the games that the device offers, each game's tariff and house rules, and the money."""

import re
from dataclasses import dataclass
from http import HTTPStatus

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from spadille.i18n.rule_text import format_setting_value
from spadille.scoring.game import Game
from spadille.scoring.rules import Setting
from spadille.session.money import MAX_CURRENCY_LENGTH, MONEY_SETTINGS, MoneySettings
from spadille_host.club.app_context import get_context
from spadille_host.club.config_differences import (
    format_money_amount,
    get_game_title,
    translate_money_text,
)
from spadille_host.club.forms import get_changed_fields
from spadille_host.club.rendering import (
    add_notification,
    get_language,
    redirect_to,
    render_page,
    translate_message,
)
from spadille_host.config.field_validation import ConfigValidationError
from spadille_host.config.validation import validate_config
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.i18n.translator import get_translator

blueprint = Blueprint("rules", __name__, url_prefix="/rules")

# Subunits such as "øre" and "ct" are left out, since ignoring one would change the amount.
_CURRENCY_NAMES = ("kr", "kroner", "krone", "dkk", "€", "eur", "euro", "£", "$")
_AMOUNT_SETTING_NAMES = [
    setting.name for setting in MONEY_SETTINGS if isinstance(setting.allowed, range)
]


@dataclass
class FormField:
    """A form control: a select if it has `choices`, a number if `allowed_range`, or else text."""

    name: str
    label: str
    value: str
    choices: dict[str, str] | None = None  # Maps each value to its label.
    allowed_range: range | None = None


@blueprint.get("/")
def show_index() -> str:
    config = get_context().load_config()
    game_titles = {
        name: _get_game_title(config.load_game(name)) for name in config.get_game_names()
    }
    return render_page(
        "rules.html", game_titles=game_titles, offered_games=config.get_offered_games()
    )


@blueprint.post("/")
def save_offered_games() -> ResponseReturnValue:
    game_names = request.form.getlist("game")
    if not game_names:
        raise UserError(Message("failed.no-games"))
    get_context().update_config({"games": game_names})
    return _redirect_after_save()


@blueprint.get("/game/<game_name>")
def show_game_form(game_name: str) -> str:
    game = _load_game(game_name)
    rules = get_context().load_config().resolve_rules(game_name)
    settings_by_heading_key = {"tariff": game.tariff, "payout.house-rules": game.house_rules}
    fields_by_heading = {
        translate_message(heading_key): [
            _build_game_field(game, setting, rules[setting.name]) for setting in settings
        ]
        for heading_key, settings in settings_by_heading_key.items()
    }
    return render_page(
        "settings_form.html", title=_get_game_title(game), fields_by_heading=fields_by_heading
    )


@blueprint.post("/game/<game_name>")
def save_game_rules(game_name: str) -> ResponseReturnValue:
    game = _load_game(game_name)
    if changed_fields := get_changed_fields():
        get_context().update_config({"options": {game.name: changed_fields}})
    return _redirect_after_save()


def _load_game(game_name: str) -> Game:
    config = get_context().load_config()
    if game_name not in config.get_game_names():
        abort(HTTPStatus.NOT_FOUND)
    return config.load_game(game_name)


def _get_game_title(game: Game) -> str:
    return get_game_title(game, get_language())


def _build_game_field(game: Game, setting: Setting, value: object) -> FormField:
    translator = get_translator(get_language(), game=game)
    label = translator.translate(f"setting.{setting.name}")
    if isinstance(setting.allowed, range):
        return FormField(setting.name, label, str(value), allowed_range=setting.allowed)
    choices = {
        str(choice): format_setting_value(translator, setting, choice) for choice in setting.allowed
    }
    return FormField(setting.name, label, str(value), choices=choices)


@blueprint.get("/money")
def show_money_form() -> str:
    money = get_context().load_config().get_money_settings()
    fields = [FormField("currency", _translate_money_text("currency"), money.currency)]
    fields += [_build_money_field(setting, money) for setting in MONEY_SETTINGS]
    return render_page(
        "settings_form.html",
        title=translate_message("money"),
        hint=translate_message("money.zero"),
        fields_by_heading={"": fields},
    )


@blueprint.post("/money")
def save_money_settings() -> ResponseReturnValue:
    context = get_context()
    changed_fields = get_changed_fields()
    current_options = context.load_config().get_money_options()
    currency = changed_fields.get("currency", str(current_options.get("currency", "")))
    for name in changed_fields.keys() & _AMOUNT_SETTING_NAMES:
        changed_fields[name] = _strip_currency(changed_fields[name], currency)
    new_options = dict(current_options)
    for name, value in changed_fields.items():
        try:
            new_options |= validate_config({"money": {name: value}}).get_money_options()
        except ConfigValidationError:
            raise UserError(_describe_invalid_money_field(name)) from None
    if not MoneySettings(new_options).is_valid():
        raise UserError(Message("plain", _translate_money_text("odd-coins")))
    if changed_fields:
        context.update_config({"money": changed_fields})
    return _redirect_after_save()


def _strip_currency(raw_amount: str, club_currency: str) -> str:
    """Return the number in a price such as "0,50 kr", "€ 2" or "100,-", or else `raw_amount`."""
    currency_names = filter(None, (*_CURRENCY_NAMES, club_currency.strip().rstrip(".")))
    currency_pattern = rf"(?:(?:{'|'.join(map(re.escape, currency_names))})\.?)?"
    match = re.fullmatch(
        rf"{currency_pattern} ?([0-9][0-9.,]*?)(?:[.,][-–—]{{1,2}})? ?{currency_pattern}",
        " ".join(raw_amount.split()),
        re.IGNORECASE,
    )
    return match[1] if match else raw_amount


def _build_money_field(setting: Setting, money: MoneySettings) -> FormField:
    label = _translate_money_text(setting.name)
    value = money.get_value(setting.name)
    if isinstance(setting.allowed, range):
        return FormField(setting.name, label, _format_amount(int(value)))
    choices = {
        str(choice): _translate_money_text(f"{setting.name}.{choice}") for choice in setting.allowed
    }
    return FormField(setting.name, label, str(value), choices=choices)


def _describe_invalid_money_field(field_name: str) -> Message:
    """Return a message that names the invalid field `field_name` by its label on the form."""
    if field_name == "currency":
        return Message("failed.currency", MAX_CURRENCY_LENGTH)
    allowed = {setting.name: setting.allowed for setting in MONEY_SETTINGS}.get(field_name)
    if not isinstance(allowed, range):
        return Message("bad.form")
    minimum, maximum, step = map(_format_amount, (allowed[0], allowed[-1], allowed.step))
    return Message("failed.amount", _translate_money_text(field_name), minimum, maximum, step)


def _format_amount(stored_amount: int) -> str:
    return format_money_amount(stored_amount, get_language())


def _translate_money_text(key_suffix: str) -> str:
    return translate_money_text(key_suffix, get_language())


def _redirect_after_save() -> ResponseReturnValue:
    add_notification(translate_message("done.rules"))
    return redirect_to(".show_index")
