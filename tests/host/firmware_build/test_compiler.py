"""Tests compiling with mpy-cross."""

import pytest

from spadille_host.errors import UserError
from spadille_host.firmware_build.compiler import CompilationUnit, compile_module, compile_modules
from spadille_host.firmware_build.sources import read_firmware_sources


def test_compile_error_names_file_and_line():
    unit = CompilationUnit("spadille.ui.broken", "x = 1\ndef (:\n", "broken")
    with pytest.raises(UserError, match=r"spadille/ui/broken\.py .*line 2"):
        compile_module(unit, "armv6m")


def test_changed_source_is_compiled_again():
    for word in ("before", "behind"):
        unit = CompilationUnit("module", f"x = '{word}'\n", "module")
        assert word.encode() in compile_modules([unit], "armv6m")["module"]


@pytest.mark.parametrize("arch", ["armv6m", None])
def test_every_firmware_module_compiles_without_minifying(arch):
    for name, source in read_firmware_sources().items():
        assert compile_module(CompilationUnit(name, source, name), arch).startswith(b"M")
