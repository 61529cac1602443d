"""Locates and reads the firmware's source files."""

from collections.abc import Iterable
from pathlib import Path

import spadille

FIRMWARE_PACKAGE_DIRECTORY = Path(spadille.__file__).parent


def read_firmware_sources() -> dict[str, str]:
    """Return the text of every module by dotted name. A package stands for its `__init__.py`."""
    sources = {}
    for path in sorted(FIRMWARE_PACKAGE_DIRECTORY.rglob("*.py")):
        if path != _find_main_script():
            relative_path = path.relative_to(FIRMWARE_PACKAGE_DIRECTORY.parent).with_suffix("")
            module_name = ".".join(relative_path.parts).removesuffix(".__init__")
            sources[module_name] = path.read_text(encoding="utf-8")
    return sources


def read_main_script() -> str:
    """Return the text of the device's `main.py`."""
    return _find_main_script().read_text(encoding="utf-8")


def find_package_names(module_names: Iterable[str]) -> set[str]:
    """Return the dotted name of every package that contains one of `module_names`."""
    package_names = set()
    for name in module_names:
        while name := name.rpartition(".")[0]:
            package_names.add(name)
    return package_names


def _find_main_script() -> Path:
    """Return the path of `main.py`: inside the package in a wheel, beside it in a checkout."""
    wheel_path = FIRMWARE_PACKAGE_DIRECTORY / "main.py"
    if wheel_path.exists():
        return wheel_path
    return FIRMWARE_PACKAGE_DIRECTORY.parent / "main.py"
