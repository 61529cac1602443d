"""Rewrites the firmware's source so that it takes less heap. See docs/firmware-build.md."""

from spadille_host.firmware_build.minifier.pipeline import (
    load_minified_firmware,
    load_symbol_map,
    minify_sources,
)
from spadille_host.firmware_build.minifier.symbol_map import SymbolMap

__all__ = ["SymbolMap", "load_minified_firmware", "load_symbol_map", "minify_sources"]
