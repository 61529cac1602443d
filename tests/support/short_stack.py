"""Builds a main.py that leaves the simulated firmware no more stack than the Pico has.

The Pico has 7,900 bytes, or about 28 calls. On the host a call takes 1.5 to 1.9 times as much, but
a real import takes 4 KB more. So the script loads every module first, and replaces `__import__`
with a function that uses as many calls as an import does on the Pico.
"""

from spadille_host.firmware_build.minifier import load_symbol_map
from spadille_host.firmware_build.sources import FIRMWARE_PACKAGE_DIRECTORY

HEAP_KB = 1200  # enough for all modules at once

MAIN_TEMPLATE = """
import builtins, micropython, sys
import spadille_bundle
from spadille import start

STACK_LIMIT_BYTES = 80_000
REMAINING_STACK_BYTES = 12_500
CALLS_PER_IMPORT = 7

real_import = __import__
preloaded_names = [name for name in {module_names} if name not in sys.modules]
for name in preloaded_names:
    real_import(name)
preloaded_modules = dict((name, sys.modules.pop(name)) for name in preloaded_names)

def consume_stack(call_count):
    return call_count and consume_stack(call_count - 1)

def import_preloaded(name, global_scope=None, local_scope=None, members=(), level=0):
    for module_name in [name] + [name + "." + member for member in members or ()]:
        if module_name in preloaded_modules and module_name not in sys.modules:
            consume_stack(CALLS_PER_IMPORT)
            module = sys.modules[module_name] = preloaded_modules[module_name]
            package_name, _, base_name = module_name.rpartition(".")
            if package_name:
                setattr(sys.modules[package_name], base_name, module)
    return real_import(name, global_scope, local_scope, members, level)

def run_on_short_stack():
    if micropython.stack_use() < STACK_LIMIT_BYTES - REMAINING_STACK_BYTES:
        run_on_short_stack()
    else:
        start.run()

builtins.__import__ = import_preloaded
run_on_short_stack()
"""


def build_device_files():
    """Return the files to add to a simulated device, which also needs `heap_kb=HEAP_KB`."""
    symbol_map = load_symbol_map()
    module_names = []
    for path in FIRMWARE_PACKAGE_DIRECTORY.rglob("*.py"):
        if path.stem not in ("__init__", "bundle_loader"):
            parts = path.relative_to(FIRMWARE_PACKAGE_DIRECTORY.parent).with_suffix("").parts
            module_names.append(symbol_map.get_installed_module_name(".".join(parts)))
    return {"/main.py": MAIN_TEMPLATE.format(module_names=sorted(module_names)).encode()}
