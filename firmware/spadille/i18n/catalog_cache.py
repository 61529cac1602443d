"""The open catalogs, and the translators that the screens build from them."""

from struct import unpack

from spadille.i18n.translator import (
    BUCKET_HEADER_BYTES,
    BUCKET_HEADER_FORMAT,
    CATALOG_SLOT_COUNT,
    Translator,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import BinaryIO

    from spadille.i18n.translator import Catalog
    from spadille.scoring.game import Game


class CatalogCache:
    """Load each catalog on first use, and keep it until `release_unused` drops it."""

    def __init__(self, open_asset: Callable[[str], BinaryIO]) -> None:
        """Read the catalogs through `open_asset`, which opens an asset by name."""
        self._open_asset = open_asset
        self._catalogs: dict[str, Catalog] = {}

    def get_play_translator(self, language: str, game: Game | None) -> Translator:
        """Return a translator for play, without the messages that describe the rules."""
        catalogs = [self._load_catalog(name, language) for name in _get_play_catalog_names(game)]
        return Translator(catalogs, game.messages if game else None)

    def get_rules_translator(self, language: str, game: Game | None) -> Translator:
        """Return a translator for play that also has the messages that describe the rules."""
        names = _get_play_catalog_names(game)
        catalogs = [self._load_catalog(name, language) for name in names]
        catalogs += [self._open_flash_catalog("about-" + name, language) for name in names]
        return Translator(catalogs, game.messages if game else None)

    def get_menu_translator(self, language: str) -> Translator:
        return Translator(
            [self._open_flash_catalog("menus", language), self._load_catalog("play", language)]
        )

    def release_unused(self, translator_in_use: Translator) -> None:
        """Drop every catalog that `translator_in_use` does not have, to free its heap."""
        for asset_name, catalog in list(self._catalogs.items()):
            if not any(catalog is in_use for in_use in translator_in_use.catalogs):
                del self._catalogs[asset_name]

    def read_game_names(self) -> list[str]:
        """Return the names of the built-in games, in menu order."""
        return [word for word in self._read_game_list() if not word.isdigit()]

    def read_seat_count(self, game_name: str) -> int:
        """Return how many players hold cards in a built-in game, without loading the game."""
        game_list = self._read_game_list()
        return int(game_list[game_list.index(game_name) + 1])

    def _read_game_list(self) -> list[str]:
        """Return each built-in game's name, followed by its seat count."""
        with self._open_asset("games") as asset:
            return asset.read().decode().split()

    def _open_flash_catalog(self, catalog_name: str, language: str) -> Catalog:
        asset_name = catalog_name + "." + language
        if asset_name not in self._catalogs:
            from spadille.i18n.flash_catalog import FlashCatalog  # Play does not need it.

            self._catalogs[asset_name] = FlashCatalog(self._open_asset(asset_name))
        return self._catalogs[asset_name]

    def _load_catalog(self, catalog_name: str, language: str) -> Catalog:
        """Return a catalog from the cache, or else read it into RAM one bucket at a time."""
        asset_name = catalog_name + "." + language
        if asset_name not in self._catalogs:
            catalog = []
            with self._open_asset(asset_name) as asset:
                while len(catalog) < CATALOG_SLOT_COUNT:
                    header = asset.read(BUCKET_HEADER_BYTES)
                    slot_count, bucket_bytes = unpack(BUCKET_HEADER_FORMAT, header)
                    catalog += [asset.read(bucket_bytes)] * slot_count
            self._catalogs[asset_name] = catalog
        return self._catalogs[asset_name]


def _get_play_catalog_names(game: Game | None) -> list[str]:
    if game is None:
        return ["play"]
    if game.definition:
        return ["table-game", "play"]
    return ["game-" + game.name, "play"]
