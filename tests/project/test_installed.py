"""The package as users get it: built, and installed outside the checkout."""

import os
import shutil
import site
import subprocess
import sys
import tarfile
import venv
import zipfile

import pytest
from uv import find_uv_bin

from support.paths import PROJECT_ROOT

SEATING_KEYS = ["New table", "Skærvindsel", "4", "No names", "No date", "Player 1"]
HAND_KEYS = ["Player 1", "Player 3", "Better", "Won", "3"]


def run_command(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8"
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def dist_directory(tmp_path_factory):
    """Return a directory with the sdist, and the wheel that is built from it."""
    directory = tmp_path_factory.mktemp("dist")
    options = ["--python", sys.executable, "--out-dir", directory]
    run_command(find_uv_bin(), "build", *options, cwd=PROJECT_ROOT)
    return directory


def find_wheel(dist_directory, _work_directory=None):
    return next(dist_directory.glob("*.whl"))


def create_git_url(dist_directory, work_directory):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    shutil.unpack_archive(next(dist_directory.glob("*.tar.gz")), work_directory / "source")
    (repository,) = (work_directory / "source").iterdir()
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run_command(*git, *arguments, cwd=repository)
    return "git+" + repository.as_uri()


def test_wheel_contains_exactly_both_packages(dist_directory):
    with zipfile.ZipFile(find_wheel(dist_directory)) as archive:
        wheel_paths = {name for name in archive.namelist() if ".dist-info/" not in name}
    source_paths = {
        path.relative_to(package.parent).as_posix()
        for package in (PROJECT_ROOT / "firmware/spadille", PROJECT_ROOT / "host/spadille_host")
        for path in package.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {path for path in wheel_paths if path[-1] != "/"} == source_paths | {"spadille/main.py"}


def test_sdist_contains_what_tests_need(dist_directory):
    with tarfile.open(next(dist_directory.glob("*.tar.gz"))) as archive:
        top_level = {name.split("/")[1] for name in archive.getnames()}
    assert top_level >= {"dev.py", "requirements.lock", ".python-version", ".importlinter"}
    assert top_level >= {"LICENSE", "tests", "docs", "seeds", "hardware", "benchmarks"}
    assert not top_level & {".venv", ".uv", ".git", "dist"}


@pytest.mark.skipif(sys.platform == "win32", reason="the simulator needs Linux or macOS")
@pytest.mark.parametrize("get_source", [find_wheel, create_git_url])
def test_installed_command_scores_hand(dist_directory, tmp_path, get_source):
    venv_directory = tmp_path / "venv"
    python = venv_directory / "bin" / "python"
    venv.create(venv_directory, symlinks=True)
    # Reuse this environment's libraries. Its .pth files, which lead to the checkout, are not read.
    site_packages = next(venv_directory.glob("lib/*/site-packages"))
    (site_packages / "libraries.pth").write_text(site.getsitepackages()[0])
    install = [find_uv_bin(), "pip", "install", "--python", python, "--no-deps"]
    run_command(*install, get_source(dist_directory, tmp_path), cwd=tmp_path)

    print_paths = "import spadille, spadille_host; print(spadille.__file__, spadille_host.__file__)"
    assert run_command(python, "-c", print_paths, cwd=tmp_path).count(str(venv_directory)) == 2
    (tmp_path / "keys").write_text("\n".join(SEATING_KEYS + HAND_KEYS), encoding="utf-8")
    simulate = [venv_directory / "bin" / "spadille", "sim", "--flash", "flash", "--play", "keys"]
    assert "Player 2 and Player 4 pay 7 each" in run_command(*simulate, cwd=tmp_path)
