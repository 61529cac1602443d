"""Runs the real app and its screens on CPython, with files in memory and without pixels.

This is hundreds of times faster than the simulator, but says nothing about the heap or the stack.
"""

import errno
import importlib
import io
import os
import pkgutil
from contextlib import ExitStack, contextmanager
from functools import cache
from types import SimpleNamespace
from unittest.mock import patch

import spadille
from spadille.ui import app_context, module_loader
from spadille.ui.app import App
from spadille.ui.key_codes import KEY_BACK, KEY_MENU
from spadille_host.firmware_build.catalog_compiler import build_catalog_assets
from spadille_host.firmware_build.font_compiler import load_fonts
from spadille_host.sim.screen_text import format_screen_text, get_key_labels

_PATCHED_PACKAGES = ("ledger", "session", "storage", "ui")
_NAMED_KEYS = {"#back": KEY_BACK, "#menu": KEY_MENU} | {f"#{code + 1}": code for code in range(5)}
_MAX_PAGE_COUNT = 12
_BLOCK_COUNT = 200


class PowerCut(BaseException):
    """Raised in place of a write to `MemoryFiles`."""


class _WritableFile(io.BytesIO):
    """Stores all of its data when it is closed, or none, as littlefs does."""

    def __init__(self, files, path, initial_data):
        super().__init__()
        self.write(initial_data)
        self._files = files
        self._path = path

    def __exit__(self, exception_type, *_):
        if exception_type is None:
            self._files.count_write()
            self._files.data_by_path[self._path] = self.getvalue()


class MemoryFiles:
    """The parts of `open` and `os` that the firmware uses."""

    urandom = staticmethod(os.urandom)

    def __init__(self):
        self.data_by_path = {}
        self.writes_before_cut = None  # None if no power cut is scheduled

    def count_write(self):
        if self.writes_before_cut == 0:
            raise PowerCut
        if self.writes_before_cut is not None:
            self.writes_before_cut -= 1

    def open(self, path, mode="r"):
        if mode.startswith("r"):
            return io.BytesIO(self._read(path))
        return _WritableFile(self, path, self.data_by_path.get(path, b"") if "a" in mode else b"")

    def stat(self, path):
        return (0,) * 6 + (len(self._read(path)),)

    def statvfs(self, _path):
        return (0, 0, _BLOCK_COUNT, _BLOCK_COUNT)

    def mkdir(self, path):
        self.data_by_path[path] = b""

    def rename(self, old_path, new_path):
        self._read(old_path)
        self.count_write()
        self.data_by_path[new_path] = self.data_by_path.pop(old_path)

    def remove(self, path):
        self._read(path)
        self.count_write()
        del self.data_by_path[path]

    def _read(self, path):
        if path not in self.data_by_path:
            raise OSError(errno.ENOENT, path)
        return self.data_by_path[path]


class HostDevice:
    """A device that is also its own app's platform and renderer."""

    def __init__(self, files):
        self.files = files
        self.fonts = _load_cached_fonts()
        self.displayed_view = []

    def power_up(self):
        self.files.writes_before_cut = None
        self.app = App(self, self, use_prefetch=False)
        self._draw_and_save()

    def press_key(self, key_code):
        self.app.handle_key(key_code)
        self._draw_and_save()

    def press(self, *labels):
        """Press the key with each of `labels`, on any page, or "#menu", "#back" or "#1" to "#5"."""
        for label in labels:
            self.press_key(_NAMED_KEYS[label] if label in _NAMED_KEYS else self._find_key(label))

    def get_labels(self):
        return get_key_labels(self.displayed_view)

    def text(self):
        return format_screen_text(self.displayed_view)

    def _find_key(self, label):
        for _ in range(_MAX_PAGE_COUNT):
            labels = self.get_labels()
            if label in labels:
                return labels.index(label)
            if labels[-1] != "More…":
                break
            self.press("#5")
        raise AssertionError(f"No key has the label {label!r}:\n{self.text()}")

    def _draw_and_save(self):
        self.app.draw_screen()
        while self.app.save_state():
            self.app.draw_screen()
        self.app.on_screen_shown()

    def update_view(self, view):
        self.displayed_view = view

    def show_view(self, view):
        self.displayed_view = view

    def get_battery_state(self):
        return "usb"

    def get_battery_millivolts(self):
        return 4500

    def get_today(self):
        return None

    def has_flash_block(self, marker, prefix_length):
        return False

    def log_error(self, error):
        raise error


@cache
def _load_cached_fonts():
    fonts = load_fonts()
    cached_fonts = object.__new__(type(fonts))
    vars(cached_fonts).update(vars(fonts), measure_width=cache(fonts.measure_width))
    return cached_fonts


@contextmanager
def create_host_device():
    """Yield a `HostDevice` that is switched off and has no files."""
    files = MemoryFiles()
    assets = _build_cached_assets()
    stub_gc = SimpleNamespace(threshold=lambda *_: 0, collect=lambda: None, mem_free=lambda: 10**6)
    replacements = {"os": files, "gc": stub_gc}
    with ExitStack() as stack:
        for module_info in pkgutil.walk_packages(spadille.__path__, "spadille."):
            if module_info.name.split(".")[1] not in _PATCHED_PACKAGES:
                continue
            module = importlib.import_module(module_info.name)
            members = {name: stub for name, stub in replacements.items() if name in vars(module)}
            stack.enter_context(patch.dict(vars(module), members, open=files.open))
        stack.enter_context(
            patch.object(app_context, "open_asset", lambda name: io.BytesIO(assets[name]))
        )
        for name in ("mark_modules_resident", "unload_unused_modules", "unload_other_games"):
            stack.enter_context(patch.object(module_loader, name, lambda *_: None))
        yield HostDevice(files)


_build_cached_assets = cache(build_catalog_assets)
