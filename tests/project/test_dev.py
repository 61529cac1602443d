"""dev.py, the lock file and the list of dependencies."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support.paths import PROJECT_ROOT


def read_locked_requirements():
    lines = (PROJECT_ROOT / "requirements.lock").read_text().splitlines()
    return [Requirement(line) for line in lines if not line.startswith("#")]


def test_lock_file_pins_every_package_without_urls():
    assert all(re.fullmatch(r"==[\w.]+", str(pin.specifier)) for pin in read_locked_requirements())
    assert "://" not in (PROJECT_ROOT / "requirements.lock").read_text()


def test_lock_file_satisfies_pyproject():
    content = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text())
    lists = [
        content["build-system"]["requires"],
        content["project"]["dependencies"],
        *content["project"]["optional-dependencies"].values(),
        *content["dependency-groups"].values(),
    ]
    for required in [Requirement(line) for lines in lists for line in lines]:
        name = canonicalize_name(required.name)
        versions = [
            str(pin.specifier)[2:] for pin in read_locked_requirements() if pin.name == name
        ]
        assert versions and all(version in required.specifier for version in versions), required


def test_dev_script_prints_usage_without_site_packages():
    result = subprocess.run(
        [sys.executable, "-S", PROJECT_ROOT / "dev.py"], capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "dev.py sim" in result.stdout and "dev.py test" in result.stdout


def iterate_imported_modules(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_dependencies_equal_libraries_that_host_imports():
    providers = packages_distributions()
    modules = {
        name
        for path in (PROJECT_ROOT / "host").rglob("*.py")
        for name in iterate_imported_modules(path)
    }
    modules -= {"spadille", "spadille_host", *sys.stdlib_module_names}
    used = {canonicalize_name(name) for module in modules for name in providers.get(module, ())}
    lines = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    requirements = [Requirement(line) for line in lines]
    assert used == {
        canonicalize_name(requirement.name)
        for requirement in requirements
        if not requirement.marker or requirement.marker.evaluate()
    }
