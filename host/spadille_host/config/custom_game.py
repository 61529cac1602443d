"""Conversion between an [own_games.NAME] section and the game definition that the device scores.

A "part" of a game is one of its contracts or premiums. The definition is stored as JSON in
config.json and in ledgers, so it is built as a dict, with its keys in a fixed order.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, cast

from spadille.i18n.translator import LANGUAGES, SOFT_HYPHEN
from spadille.scoring.custom_game import (
    DEFINITION_FORMAT,
    RESULTS,
    CustomGame,
    get_premium_fact,
    get_tariff_name,
)
from spadille.scoring.facts import YES_NO
from spadille.scoring.rules import AMOUNTS, FACTORS
from spadille_host.config.field_validation import ConfigField, FieldsByKey
from spadille_host.config.model import JsonObject, TomlTable, encode_compact_json
from spadille_host.config.text_validation import (
    can_fit_key_label,
    can_fit_prompt,
    parse_display_text,
)
from spadille_host.i18n.message import Message
from spadille_host.i18n.translator import get_translator
from spadille_host.input_matching import normalize_name

if TYPE_CHECKING:
    from spadille.scoring.game_definition import (
        ContractDefinition,
        GameDefinition,
        PremiumDefinition,
    )
    from spadille.scoring.rules import Rules

type _AllowedValuesByKey = Mapping[str, Sequence[object]]

MAX_CONTRACT_COUNT = 16
MAX_PREMIUM_COUNT = 6
MAX_PRICE_COUNT = 40  # each tariff entry uses heap on the device
MAX_DEFINITION_BYTES = 2048  # each ledger of the game stores a copy
MAX_HAND_PRICE = 99_999
MAX_NAME_LENGTH = 24
MAX_SOURCE_LENGTH = 120
MAX_CARD_LIST_LENGTH = 45

_RESERVED_IDS = ("passed", "pass", "accept")
_HYPHENATION_MARK = "~"  # how the file spells SOFT_HYPHEN
_IDENTITY_KEYS = ("name", "key", "id")
_CARD_LIST_KEYS = ("trump_cards", "plain_cards")
_BASE_PRICE_KEYS = ("price", *RESULTS)
_TRICK_PRICE_KEYS = ("overtrick", "undertrick")
_TRICK_TARGET_KEYS = ("needs", "at_most")
_GAME_VALUES: _AllowedValuesByKey = {
    "players": (3, 4),
    "clockwise": YES_NO,
    "tricks": range(1, 18),
    "one_call": YES_NO,
    "elder_holds": YES_NO,
}
_CONTRACT_VALUES: _AllowedValuesByKey = {
    "partner": ("known", "hidden", "accepts"),
    "trumps": YES_NO,
    "forced": YES_NO,
    "house": YES_NO,
    **dict.fromkeys(_BASE_PRICE_KEYS + _TRICK_PRICE_KEYS, AMOUNTS),
}
_PREMIUM_VALUES: _AllowedValuesByKey = {
    "adds": AMOUNTS,
    "multiplies": FACTORS,
    "up_to": range(2, 14),
    "when": RESULTS,
    "house": YES_NO,
}
_GAME_KEYS = ("title", "key", "source", *_GAME_VALUES, *_CARD_LIST_KEYS, "contracts", "premiums")
_CONTRACT_KEYS = (*_IDENTITY_KEYS, *_TRICK_TARGET_KEYS, *_CONTRACT_VALUES)
_PREMIUM_KEYS = (*_IDENTITY_KEYS, *_PREMIUM_VALUES, "contracts")


def derive_id(name: str) -> str:
    """Return the id of `name` in ledgers and scripts: "Misère Ouverte" gives "misere-ouverte"."""
    decomposed_name = unicodedata.normalize("NFKD", normalize_name(name))
    ascii_name = decomposed_name.encode("ascii", "ignore").decode()
    derived_id = "-".join(re.findall("[a-z0-9]+", ascii_name))
    if not derived_id[:1].isalpha():
        derived_id = f"n{derived_id}"
    return derived_id[:MAX_NAME_LENGTH].rstrip("-")


def parse_game_definition(section: ConfigField) -> GameDefinition:
    """Validate an [own_games.NAME] `section` and return its definition."""
    fields = section.parse_table(_GAME_KEYS, required_keys=("title", "contracts"))
    definition: JsonObject = {"format": DEFINITION_FORMAT}
    definition |= _parse_name_and_label(fields, "title")
    definition |= _parse_choices(fields, _GAME_VALUES)
    if "source" in fields:
        definition["source"] = fields["source"].parse_text(MAX_SOURCE_LENGTH)
    for key in _CARD_LIST_KEYS:
        if key in fields:
            definition[key] = parse_display_text(fields[key], MAX_CARD_LIST_LENGTH)
    definition["contracts"] = _parse_contracts(fields["contracts"], definition.get("tricks", 0))
    if "premiums" in fields:
        definition["premiums"] = []
        for premium_section in fields["premiums"].parse_list(MAX_PREMIUM_COUNT):
            definition["premiums"].append(_parse_premium(premium_section, definition))

    complete_definition = cast("GameDefinition", definition)
    _validate_size(section, complete_definition)
    return complete_definition


def calculate_max_hand_price(definition: GameDefinition, rules: Rules) -> int:
    """Return an upper bound on the price of any hand of `definition` under `rules`."""
    max_price = 0
    for contract in definition["contracts"]:
        base_price = _get_highest_price(contract, _BASE_PRICE_KEYS, rules)
        price_per_trick = _get_highest_price(contract, _TRICK_PRICE_KEYS, rules)
        max_price = max(max_price, base_price + price_per_trick * definition.get("tricks", 0))
    for premium in definition.get("premiums", ()):
        max_count = premium.get("up_to", 1)
        max_price += rules.get(get_tariff_name(premium, "adds"), 0) * max_count
        max_price *= rules.get(get_tariff_name(premium, "multiplies"), 1) ** max_count
    return max_price


def convert_definition_to_toml(definition: JsonObject) -> TomlTable:
    """Return the section that `parse_game_definition` would convert to `definition`."""
    contract_names = {contract["id"]: contract["name"] for contract in definition["contracts"]}
    section = _restore_file_spelling(definition)
    for key in ("contracts", "premiums"):
        if key in section:
            section[key] = [_restore_file_spelling(part) for part in section[key]]
    for premium in section.get("premiums", ()):
        if "contracts" in premium:
            premium["contracts"] = [
                contract_names[contract_id] for contract_id in premium["contracts"]
            ]
    return section


def _restore_file_spelling(game_or_part: JsonObject) -> TomlTable:
    """Copy `game_or_part` without its derived keys, and with "~" for each soft hyphen."""
    table = {key: value for key, value in game_or_part.items() if key != "format"}
    if "id" in table and table["id"] == derive_id(table["name"]):
        del table["id"]
    if "key" in table:
        table["key"] = table["key"].replace(SOFT_HYPHEN, _HYPHENATION_MARK)
    return table


def _get_highest_price(
    contract: ContractDefinition, price_keys: Sequence[str], rules: Rules
) -> int:
    return max(rules.get(get_tariff_name(contract, key), 0) for key in price_keys)


def _validate_size(section: ConfigField, definition: GameDefinition) -> None:
    price_count = len(CustomGame("", definition).tariff)
    if price_count > MAX_PRICE_COUNT:
        section.raise_error(Message("config.too-many-prices", price_count, MAX_PRICE_COUNT))
    size_bytes = len(encode_compact_json(definition))
    if size_bytes > MAX_DEFINITION_BYTES:
        section.raise_error(Message("config.game-too-large", size_bytes, MAX_DEFINITION_BYTES))


def _parse_choices(fields: FieldsByKey, allowed_values_by_key: _AllowedValuesByKey) -> JsonObject:
    """Parse those of `fields` that `allowed_values_by_key` lists."""
    return {
        key: fields[key].parse_choice(allowed_values)
        for key, allowed_values in allowed_values_by_key.items()
        if key in fields
    }


def _parse_name_and_label(fields: FieldsByKey, name_key: str) -> JsonObject:
    """Parse `name_key` and the optional "key", which replaces the name as the key label."""
    values = {name_key: parse_display_text(fields[name_key], MAX_NAME_LENGTH)}
    label_key = name_key
    if "key" in fields:
        label_key = "key"
        label = parse_display_text(fields["key"], MAX_NAME_LENGTH)
        values["key"] = label.replace(_HYPHENATION_MARK, SOFT_HYPHEN)
    if not can_fit_key_label(values[label_key]):
        fields[label_key].raise_error(Message("config.label-too-long", "~"))
    return values


def _parse_identity(fields: FieldsByKey, previous_parts: list[JsonObject]) -> JsonObject:
    """Parse a part's id, name and key label. The id and label must differ from `previous_parts`."""
    part = _parse_name_and_label(fields, "name")
    id_field = fields.get("id", fields["name"])
    part_id = derive_id(id_field.parse_text(MAX_NAME_LENGTH))
    if part_id in _RESERVED_IDS or any(part_id == other["id"] for other in previous_parts):
        id_field.raise_error(Message("config.id-taken", part_id))
    if _get_key_label(part) in map(_get_key_label, previous_parts):
        fields.get("key", fields["name"]).raise_error(Message("config.duplicate-label"))
    return {"id": part_id} | part


def _get_key_label(part: JsonObject) -> str:
    return part.get("key", part["name"])


def _parse_contracts(field: ConfigField, trick_count: int) -> list[JsonObject]:
    contracts: list[JsonObject] = []
    for section in field.parse_list(MAX_CONTRACT_COUNT):
        contracts.append(_parse_contract(section, contracts, trick_count))
    if all(contract.get("forced") for contract in contracts):
        field.raise_error(Message("config.no-biddable-contract"))
    return contracts


def _parse_contract(
    section: ConfigField, previous_contracts: list[JsonObject], trick_count: int
) -> JsonObject:
    fields = section.parse_table(_CONTRACT_KEYS, required_keys=("name",))
    if "partner" in fields and str(fields["partner"].value).lower() in ("false", "no"):
        del fields["partner"]  # equivalent to omitting the key
    contract = _parse_identity(fields, previous_contracts)
    contract |= _parse_choices(fields, _CONTRACT_VALUES)
    contract |= _parse_trick_target(section, fields, trick_count)

    price_keys = tuple(key for key in _BASE_PRICE_KEYS if key in fields)
    if price_keys not in (("price",), RESULTS):
        section.raise_error(Message("config.price-keys"))
    for key, unique_value in (("forced", True), ("partner", "accepts")):
        previous_values = [other.get(key) for other in previous_contracts]
        if contract.get(key) == unique_value and unique_value in previous_values:
            fields[key].raise_error(Message("config.unique-contract"))
    if contract.get("forced") and contract.get("partner") == "accepts":
        fields["forced"].raise_error(Message("config.forced-accepted"))
    return contract


def _parse_trick_target(section: ConfigField, fields: FieldsByKey, trick_count: int) -> JsonObject:
    """Parse "needs" or "at_most". `trick_count` is 0 if the game does not count tricks."""
    if trick_count == 0:
        for key in _TRICK_TARGET_KEYS + _TRICK_PRICE_KEYS:
            if key in fields:
                fields[key].raise_error(Message("config.missing-trick-count"))
        return {}
    if ("needs" in fields) == ("at_most" in fields):
        section.raise_error(Message("config.trick-target-keys"))
    allowed_targets = {"needs": range(1, trick_count + 1), "at_most": range(trick_count)}
    return _parse_choices(fields, allowed_targets)


def _parse_premium(section: ConfigField, partial_definition: JsonObject) -> JsonObject:
    """Parse a premium. `partial_definition` has all contracts and the previous premiums."""
    fields = section.parse_table(_PREMIUM_KEYS, required_keys=("name",))
    contracts = partial_definition["contracts"]
    premium = _parse_identity(fields, contracts + partial_definition["premiums"])
    premium |= _parse_choices(fields, _PREMIUM_VALUES)
    if ("adds" in fields) == ("multiplies" in fields):
        section.raise_error(Message("config.premium-keys"))
    if "contracts" in fields:
        premium["contracts"] = _parse_contract_references(fields["contracts"], contracts)
    _validate_premium_prompt(
        fields["name"],
        cast("PremiumDefinition", premium),
        cast("GameDefinition", partial_definition),
    )
    return premium


def _parse_contract_references(field: ConfigField, contracts: list[JsonObject]) -> list[str]:
    """Return the ids of the `contracts` that `field` lists by id or by name."""
    ids_by_reference = {contract["id"]: contract["id"] for contract in contracts}
    ids_by_reference |= {contract["name"]: contract["id"] for contract in contracts}
    items = field.parse_list(MAX_CONTRACT_COUNT)
    if not items:
        field.raise_error(Message("config.no-contracts"))
    return [ids_by_reference[item.parse_choice(list(ids_by_reference))] for item in items]


def _validate_premium_prompt(
    name_field: ConfigField, premium: PremiumDefinition, definition: GameDefinition
) -> None:
    """Check that the question about `premium` fits the screen in every language."""
    game = CustomGame("", {**definition, "premiums": [premium]})
    for language in LANGUAGES:
        prompt = get_translator(language, game=game).translate("ask." + get_premium_fact(premium))
        if not can_fit_prompt(prompt):
            name_field.raise_error(Message("config.prompt-too-long", repr(prompt)))
