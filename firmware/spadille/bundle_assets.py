"""Reads the fonts and message catalogs in the bundle, which `bundle_loader` mounts at /fw."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO


def open_asset(name: str) -> BinaryIO:
    """Open the asset `name`. Raise OSError if it does not exist.

    All members of the bundle share one file, so after opening another asset or importing a
    module, `seek` before reading on. Only an uncompressed asset can seek.
    """
    return open("/fw/assets/" + name, "rb")


def read_asset(name: str) -> bytes:
    """Return the whole asset `name`."""
    with open_asset(name) as asset:
        return asset.read()
