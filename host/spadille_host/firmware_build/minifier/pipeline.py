"""Runs the minifier's passes in order, and caches the result for the installed firmware."""

import ast
from functools import cache
from pathlib import Path
from typing import NamedTuple

from spadille_host.errors import UserError
from spadille_host.firmware_build.build_cache import compute_cache_key, load_or_build_files
from spadille_host.firmware_build.minifier.constants import (
    find_read_names,
    inline_constants,
    remove_unused_definitions,
)
from spadille_host.firmware_build.minifier.flattening import (
    ImportRewriter,
    assign_installed_names,
    check_package_prefixes,
    find_flattened_packages,
    shorten_module_names,
)
from spadille_host.firmware_build.minifier.renaming import assign_short_names, rename_identifiers
from spadille_host.firmware_build.minifier.reserved_names import (
    find_reserved_names,
    load_micropython_module_names,
)
from spadille_host.firmware_build.minifier.safety_checks import check_module
from spadille_host.firmware_build.minifier.stripping import strip_module
from spadille_host.firmware_build.minifier.symbol_map import SymbolMap, find_function_locations
from spadille_host.firmware_build.minifier.syntax import ModuleTrees, generate_source
from spadille_host.firmware_build.sources import find_package_names, read_firmware_sources

# Code that has no symbol map uses these names: the installed main.py, and the host's USB agent,
# which may come from another release. Each module keeps its dotted name, and the listed members.
ENTRY_POINTS = {
    "spadille": ("VERSION",),
    "spadille.start": ("run",),
    "spadille.runtime.self_test": ("report",),
    "spadille.runtime.event_loop": ("active_loop",),
}

_SYMBOL_MAP_FILE_NAME = "symbol-map.json"
# This is read at import, so that it describes the running code even if the files change later.
_MINIFIER_DIGEST = compute_cache_key(
    *(path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("[a-z]*.*")))
)


class MinifiedFirmware(NamedTuple):
    """Holds the minified text of each module, by its source name, and the build's symbol map."""

    sources: dict[str, str]
    symbol_map: SymbolMap


@cache
def load_minified_firmware() -> MinifiedFirmware:
    """Return the installed firmware in minified form. The sources are read once per process."""
    sources = read_firmware_sources()

    def build_files() -> dict[str, bytes]:
        minified_sources, symbol_map = minify_sources(sources)
        files = {name: source.encode() for name, source in minified_sources.items()}
        return files | {_SYMBOL_MAP_FILE_NAME: symbol_map.encode_json()}

    files = load_or_build_files("minifier", _compute_build_digest(sources), build_files)
    symbol_map = SymbolMap.parse_json(files.pop(_SYMBOL_MAP_FILE_NAME))
    return MinifiedFirmware({name: data.decode() for name, data in files.items()}, symbol_map)


def load_symbol_map() -> SymbolMap:
    """Return the symbol map of the bundles that this installation builds."""
    return load_minified_firmware().symbol_map


def minify_sources(sources: dict[str, str]) -> MinifiedFirmware:
    """Minify a whole program, given as the text of each module by dotted name.

    Packages without code are left out of the result.
    """
    trees = _parse_modules(sources)
    function_locations = {name: list(find_function_locations(tree)) for name, tree in trees.items()}
    originally_read_names = {name: find_read_names(tree) for name, tree in trees.items()}
    entry_point_names = {name for names in ENTRY_POINTS.values() for name in names}

    for module_name, tree in trees.items():
        strip_module(tree)
        check_module(module_name, tree, trees.keys())
    constants = inline_constants(trees)
    remove_unused_definitions(trees, constants, originally_read_names, entry_point_names)

    flattened_packages = find_flattened_packages(trees, ENTRY_POINTS)
    check_package_prefixes(trees, flattened_packages)
    system_module_names = load_micropython_module_names()
    installed_names = assign_installed_names(trees, flattened_packages, system_module_names)
    installed_names = shorten_module_names(
        trees, installed_names, flattened_packages, system_module_names
    )
    short_names = assign_short_names(trees, find_reserved_names(trees) | entry_point_names)

    build_id = _compute_build_digest(sources)[:6]
    package_names = find_package_names(trees)
    minified_sources = {}
    traceback_names = {}
    for module_name, tree in trees.items():
        if module_name in package_names and not tree.body:
            continue
        traceback_names[module_name] = _get_traceback_name(
            installed_names[module_name], tree, build_id
        )
        rename_identifiers(tree, short_names)
        ImportRewriter(module_name, installed_names, flattened_packages).visit(tree)
        minified_sources[module_name] = generate_source(tree)

    symbol_map = SymbolMap(
        build_id=build_id,
        short_names=short_names,
        installed_module_names=installed_names,
        flattened_packages=sorted(flattened_packages),
        traceback_names=traceback_names,
        constants=constants,
        function_locations=function_locations,
    )
    return MinifiedFirmware(minified_sources, symbol_map)


def _compute_build_digest(sources: dict[str, str]) -> str:
    return compute_cache_key(_MINIFIER_DIGEST, repr(sorted(sources.items())))


def _parse_modules(sources: dict[str, str]) -> ModuleTrees:
    try:
        return {name: ast.parse(source, name) for name, source in sources.items()}
    except SyntaxError as error:
        raise UserError(f"The firmware does not compile: {error}") from None


def _get_traceback_name(installed_name: str, tree: ast.Module, build_id: str) -> str:
    """Return the file name that tracebacks show for a module.

    The module's name is in the heap anyway, so it costs nothing. A traceback starts in the function
    that caught the exception, so adding `build_id` to the few modules that have `except ... as` is
    enough to identify the build of every logged traceback.
    """
    if any(isinstance(node, ast.ExceptHandler) and node.name for node in ast.walk(tree)):
        return f"{installed_name}@{build_id}"
    return installed_name
