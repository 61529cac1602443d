"""A desktop shortcut that opens the club's page without a terminal."""

import io
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

import platformdirs
from PIL import Image, ImageDraw

from spadille_host.filesystem import write_atomically

_ICON_FORMATS_BY_PLATFORM = {"win32": "ico", "darwin": "icns"}
_ICON_BACKGROUND_COLOR = "#2a624e"
_ICON_SIZE_PIXELS = (256, 256)


class ShortcutCommand(NamedTuple):
    """A command line whose parts are quoted for one platform's shortcut format."""

    executable: str
    arguments: str


def create_desktop_shortcut(ledger_directory: Path) -> Path:
    """Create a shortcut to the page for `ledger_directory`, and return the shortcut's path."""
    if sys.platform == "win32":
        import pythoncom

        pythoncom.CoInitialize()  # Required in each thread that uses the Windows shell.
    import pyshortcuts

    command = build_shortcut_command(sys.platform, sys.executable, str(ledger_directory))
    make_shortcut: Any = pyshortcuts.make_shortcut
    shortcut = make_shortcut(
        command.arguments,
        name="Spadille",
        icon=str(_write_icon()),
        executable=command.executable,
        terminal=False,
        startmenu=False,
    )
    return Path(shortcut.desktop_dir, shortcut.target)


def build_shortcut_command(
    platform: str, python_path: str, ledger_directory: str
) -> ShortcutCommand:
    """Return the command that runs `spadille club`, quoted for `platform` (a `sys.platform`).

    The paths may contain spaces, and pyshortcuts quotes nothing except the executable on Windows.
    """
    fixed_arguments = ["-m", "spadille_host", "club", "--folder"]
    if platform == "win32":
        windowless_python_path = re.sub(r"python\.exe$", "pythonw.exe", python_path)
        arguments = subprocess.list2cmdline([*fixed_arguments, ledger_directory])
        return ShortcutCommand(windowless_python_path, arguments)
    quote = _quote_for_automator if platform == "darwin" else _quote_for_desktop_entry
    arguments = " ".join([*fixed_arguments, quote(ledger_directory)])
    return ShortcutCommand(quote(python_path), arguments)


def _quote_for_automator(argument: str) -> str:
    """Quote `argument` for a shell command inside the XML of a macOS Automator application."""
    return escape(shlex.quote(argument))


def _quote_for_desktop_entry(argument: str) -> str:
    """Quote `argument` for an Exec key, which the Desktop Entry Specification escapes twice."""
    escaped_argument = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    escaped_string = escaped_argument.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
    return f'"{escaped_string}"'


def _write_icon() -> Path:
    """Save the icon in the platform's format in the user's data directory, and return its path."""
    image_format = _ICON_FORMATS_BY_PLATFORM.get(sys.platform, "png")
    buffer = io.BytesIO()
    _draw_icon().save(buffer, image_format)
    data_directory = platformdirs.user_data_path("spadille", appauthor=False)
    icon_path = data_directory / f"spadille.{image_format}"
    write_atomically(icon_path, buffer.getvalue())
    return icon_path


def _draw_icon() -> Image.Image:
    """Draw a white spade on a green square. Scaling down from 1024 pixels smooths the edges."""
    image = Image.new("RGBA", (1024, 1024))
    canvas = ImageDraw.Draw(image)
    canvas.rounded_rectangle((32, 32, 992, 992), radius=180, fill=_ICON_BACKGROUND_COLOR)
    tip_corners = [(512, 150), (776, 470), (512, 640), (248, 470)]
    stem_corners = [(512, 560), (600, 860), (424, 860)]
    canvas.polygon(tip_corners, fill="white")
    canvas.polygon(stem_corners, fill="white")
    for lobe_center in ((370, 572), (654, 572)):
        canvas.circle(lobe_center, radius=158, fill="white")
    return image.resize(_ICON_SIZE_PIXELS)
