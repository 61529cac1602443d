"""Loads screen modules on demand, and unloads the modules that play does not need.

MicroPython keeps bytecode in the heap. Unloading a module removes it from `sys.modules`, so the
garbage collector frees it once no object refers to it. Modules are selected by comparison with a
snapshot of `sys.modules`, so their installed names do not matter.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

_SCREENS_PACKAGE_PREFIX = "spadille.ui.screens."
_GAMES_PACKAGE_PREFIX = "spadille.scoring.games."

_resident_module_names: set[str] = set()


def load_screen_builder(builder_name: str) -> Callable:
    """Import and return `builder_name`, a "module.function" in the package `ui.screens`."""
    base_name, function_name = builder_name.split(".")
    module_name = _SCREENS_PACKAGE_PREFIX + base_name
    __import__(module_name)
    return getattr(sys.modules[module_name], function_name)


def is_screen_builder_loaded(builder_name: str) -> bool:
    return _SCREENS_PACKAGE_PREFIX + builder_name.split(".")[0] in sys.modules


def take_module_snapshot() -> set[str]:
    """Return the names of the modules that are loaded now."""
    return set(sys.modules)


def unload_modules_since(snapshot: set[str]) -> None:
    """Unload every module that is not in `snapshot`."""
    for module_name in [name for name in sys.modules if name not in snapshot]:
        _unload_module(module_name)


def mark_modules_resident() -> None:
    """Exempt the modules that are loaded now from unloading.

    Only the first call has an effect: after a crash the app restarts with menus still loaded.
    """
    if not _resident_module_names:
        _resident_module_names.update(sys.modules)


def unload_unused_modules(objects_in_use: Iterable[object]) -> None:
    """Unload every module that is neither resident nor needed by one of `objects_in_use`."""
    unload_modules_since(_resident_module_names | _find_required_modules(objects_in_use))


def unload_other_games(objects_in_use: Iterable[object]) -> None:
    """Unload the modules of the games package that none of `objects_in_use` needs."""
    required_names = _find_required_modules(objects_in_use)
    for module_name in [name for name in sys.modules if name.startswith(_GAMES_PACKAGE_PREFIX)]:
        if module_name not in required_names:
            _unload_module(module_name)


def _find_required_modules(objects: Iterable[object]) -> set[str]:
    """Return the on-demand modules that define the classes of `objects`.

    The modules from which those modules import a class are included, transitively.
    """
    module_names = set()
    pending_classes = [type(instance) for instance in objects]
    while pending_classes:
        module_name = getattr(pending_classes.pop(), "__module__", "")  # built-in types have none
        if module_name in module_names or module_name in _resident_module_names:
            continue
        if module_name in sys.modules:
            module_names.add(module_name)
            members = sys.modules[module_name].__dict__.values()
            pending_classes += [member for member in members if isinstance(member, type)]
    return module_names


def _unload_module(module_name: str) -> None:
    del sys.modules[module_name]
    package_name, _, base_name = module_name.rpartition(".")
    # A package refers to each of its loaded submodules, which would keep the submodule alive.
    if hasattr(sys.modules.get(package_name), base_name):
        delattr(sys.modules[package_name], base_name)
