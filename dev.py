"""Run Spadille from a clone. The first run sets up .venv, and fetches its Python if necessary.

python3 dev.py sim [options of `spadille sim`]
python3 dev.py test [options of pytest]
"""

# This script runs on whichever Python the user has, so it avoids recent syntax.

import os
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT_ROOT = Path(__file__).resolve().parent
VENV_DIRECTORY = PROJECT_ROOT / ".venv"
SCRIPTS_NAME = "Scripts" if os.name == "nt" else "bin"
VENV_SCRIPTS = VENV_DIRECTORY / SCRIPTS_NAME
UV_DIRECTORY = PROJECT_ROOT / ".uv"

STATIC_CHECKS = (
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["pyright"],
    ["pyright", "--project", "firmware"],
    ["lint-imports"],
)


def find_or_install_uv() -> str:
    """Return the path of uv, after installing it in .uv if it is not on PATH."""
    uv_path = shutil.which("uv") or shutil.which("uv", path=UV_DIRECTORY / SCRIPTS_NAME)
    if uv_path:
        return uv_path
    subprocess.run([sys.executable, "-m", "venv", "--clear", UV_DIRECTORY], check=True)
    pip_install = [UV_DIRECTORY / SCRIPTS_NAME / "python", "-m", "pip", "install", "--quiet"]
    subprocess.run([*pip_install, "uv"], check=True, stdout=sys.stderr)
    return str(UV_DIRECTORY / SCRIPTS_NAME / "uv")


def run_uv(*arguments: str) -> None:
    subprocess.run([find_or_install_uv(), "--quiet", *arguments], cwd=PROJECT_ROOT, check=True)


def install_packages(*arguments: str) -> None:
    """Install into .venv at the locked versions. `arguments` are those of `uv pip install`."""
    run_uv("venv", "--allow-existing", str(VENV_DIRECTORY))  # uv reads .python-version
    lock_options = ["--constraints=requirements.lock", "--build-constraints=requirements.lock"]
    run_uv("pip", "install", "--python", str(VENV_DIRECTORY), *lock_options, *arguments)


def run_simulator(arguments: list[str]) -> int:
    install_packages("--editable", ".")
    command = [str(VENV_SCRIPTS / "spadille"), "sim", *arguments]
    if os.name != "nt":
        os.execv(command[0], command)  # so that Ctrl-C and `kill` reach the simulator itself
    return subprocess.call(command)


def run_tests(arguments: list[str]) -> int:
    install_packages("--editable", ".[dev]")
    # The stubs describe MicroPython's standard library, so they stay out of site-packages.
    install_packages("--group", "stubs", "--target", str(VENV_DIRECTORY / "pico-stubs"))
    environment = os.environ | {"PATH": f"{VENV_SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    failed_commands = []
    for program, *options in (*STATIC_CHECKS, ["pytest", "--numprocesses", "auto", *arguments]):
        command_line = " ".join([program, *options])
        print("$", command_line, flush=True)
        if subprocess.call([VENV_SCRIPTS / program, *options], cwd=PROJECT_ROOT, env=environment):
            failed_commands.append(command_line)
    print("Failed: " + "; ".join(failed_commands) if failed_commands else "All checks passed.")
    return 1 if failed_commands else 0


def main(command_name: str = "", *arguments: str) -> int:
    run_command = {"sim": run_simulator, "test": run_tests}.get(command_name)
    if run_command is None:
        print(__doc__)
        return 0 if command_name in ("-h", "--help") else 2
    try:
        return run_command(list(arguments))
    except subprocess.CalledProcessError:
        sys.exit("Setting up .venv failed for the reason above. Fix that, and run this again.")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
