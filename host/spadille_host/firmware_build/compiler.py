"""Compiles Python source to MicroPython's .mpy format with mpy-cross."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import mpy_cross

from spadille_host.errors import UserError
from spadille_host.firmware_build.build_cache import compute_cache_key, load_or_build_files

_VIPER_DECORATOR = re.compile(r"^ *@micropython\.viper\b.*$", re.MULTILINE)


class CompilationUnit(NamedTuple):
    """Holds one module to compile."""

    module_name: str  # the dotted name in the source tree
    source: str
    traceback_name: str  # the file name that tracebacks show


def get_mpy_version() -> tuple[int, ...]:
    """Return the version of the .mpy format that the installed compiler writes, such as (6, 3)."""
    banner = mpy_cross.run("--version", stdout=subprocess.PIPE, text=True).communicate()[0]
    return tuple(map(int, banner.rpartition("mpy v")[2].split(".")))


def compile_modules(units: Sequence[CompilationUnit], arch: str | None) -> dict[str, bytes]:
    """Return the result of `compile_module` for each of `units`, by module name. It is cached."""
    compiler_stat = Path(mpy_cross.mpy_cross).stat()
    compiler_id = f"{compiler_stat.st_size} {compiler_stat.st_mtime_ns}"
    return load_or_build_files(
        "mpy",
        compute_cache_key(compiler_id, repr(arch), repr(units)),
        lambda: {unit.module_name: compile_module(unit, arch) for unit in units},
    )


def compile_module(unit: CompilationUnit, arch: str | None) -> bytes:
    """Compile `unit` for the processor architecture `arch`, such as "armv6m".

    If `arch` is None, viper functions become ordinary bytecode, which runs on any MicroPython.
    """
    if arch is None:
        source = _VIPER_DECORATOR.sub("", unit.source)
        arch_options = []
    else:
        source = unit.source
        arch_options = [f"-march={arch}"]
    with tempfile.TemporaryDirectory() as temporary_directory:
        source_path = Path(temporary_directory, "module.py")
        source_path.write_bytes(source.encode())
        arguments = [*arch_options, "-s", unit.traceback_name, str(source_path)]
        process = mpy_cross.run(*arguments, stderr=subprocess.PIPE, errors="replace")
        error_output = process.communicate()[1]
        if process.returncode:
            file_name = unit.module_name.replace(".", "/") + ".py"
            cause = " ".join(error_output.replace(str(source_path), file_name).split())
            raise UserError(f"{file_name} does not compile for {arch or 'bytecode'}: {cause}")
        return source_path.with_suffix(".mpy").read_bytes()
