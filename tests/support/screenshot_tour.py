"""Visits every screen in one language, with six long names and four-digit totals.

A route is a string of keys separated by spaces. A key is a key id ("#1", "#menu"), the message key
of a label ("menu.help"), or the index of a name in LONG_NAMES ("2"). Routes start between hands.
"""

import itertools
import json

from spadille.i18n.translator import SOFT_HYPHEN
from spadille.ledger.entry import KIND_ADJUSTMENT
from spadille.scoring.hand_draft import MODE_AFTER_HAND, MODE_CONTRACT_FIRST, MODE_LIVE
from spadille.session import table_events
from spadille.storage.device_paths import CONFIG_PATH, ERRNO_NO_SPACE, SETTINGS_PATH
from spadille_host.i18n.translator import get_translator
from spadille_host.sim import Simulator
from spadille_host.sim.simulator import KEY_IDS
from support import short_stack
from support.evenings import SessionDriver
from support.screens import APP, LONG_NAMES

OPEN_MISTAKES_MENU = "#menu menu.mistakes "
OPEN_PLAYERS_MENU = "#menu menu.players "
OPEN_TABLE_MENU = "#menu menu.table "

SESSION_ROUTES = (
    "#1 #menu menu.totals ok menu.more #menu #2 #1 #1 #1 #back no",
    OPEN_MISTAKES_MENU + "mistakes.redo ok mistakes.undo yes",
    OPEN_MISTAKES_MENU + "mistakes.redo yes",
    OPEN_MISTAKES_MENU + "mistakes.hands history.change #3 #2 #back no",
    OPEN_MISTAKES_MENU + "mistakes.hands history.strike yes",
    OPEN_MISTAKES_MENU + "mistakes.hands history.restore yes",
    OPEN_MISTAKES_MENU + "mistakes.hands history.earlier history.later history.back-ten #menu",
    OPEN_MISTAKES_MENU + "mistakes.dealer 5 #back no",
    OPEN_MISTAKES_MENU + "mistakes.misdeal mistakes.next-dealer #back no",
    OPEN_MISTAKES_MENU + "mistakes.penalty 2 #4 ok",
    OPEN_MISTAKES_MENU + "mistakes.adjustment 1 2 #3 ok",
    OPEN_PLAYERS_MENU + "people.join ok people.swap 0 5 #back no",
    OPEN_PLAYERS_MENU + "people.skip 2 #back no",
    OPEN_PLAYERS_MENU + "people.leave 1",
    OPEN_PLAYERS_MENU + "people.join 1 2",
    OPEN_PLAYERS_MENU + "people.rename 0 name.spell #1 #1 #4 name.accent #1 #4 name.space"
    " #back done #back no",
    OPEN_TABLE_MENU + "table.entry #5 #back yes",
    OPEN_TABLE_MENU + "table.tariff #1 #3 ok tariff.from-now #back no",
    OPEN_TABLE_MENU + "table.tariff #1 ok tariff.throughout no #menu",
    OPEN_TABLE_MENU + "table.tariff more more #2 #2 tariff.throughout yes",
    OPEN_TABLE_MENU + "table.money #1 more more more name.other #back #2 #4 #1 #3 #3 #2 ok #4 #2"
    " #menu #back no",
    OPEN_TABLE_MENU + "table.money more #1 #4 ok #2 #2 #3 #2 #menu",
    OPEN_MISTAKES_MENU + "mistakes.penalty 2 ok",
    OPEN_TABLE_MENU + "table.date #1 #back no",
    OPEN_TABLE_MENU + "table.games #4 more more #menu",
    OPEN_TABLE_MENU + "table.language #back table.game #3 #1 #2 #1 #1 #1 #2 #1",
    "#menu menu.end end.so-far ok end.aside",
    "start.continue #1",
    "#menu menu.end settle-up yes #menu menu.reopen no menu.table #back menu.hands #menu",
    "start.same date.other ok #1 ok #1",
)
NEW_DEVICE_ROUTES = (
    "#5 #back #menu menu.help #1 #menu",
    "#menu menu.table table.tariff #1 #1 #3 ok #menu",
    "start.new #1 #2 name.spell #1 #1 done name.spell #1 #1 #back #back name.none date.none #1",
    OPEN_MISTAKES_MENU + "mistakes.hands ok mistakes.undo ok #menu",
    OPEN_PLAYERS_MENU + "people.skip ok people.leave #1 #menu",
    "#menu menu.end settle-up yes",
)
# For a live Skærvindsel with six players, on a device with one spelled name.
LIVE_ROUTES = (
    "#4 #1 #5 #5 #5 #3 #2 #2 #2 #2 #back yes",
    "#menu menu.more menu.players people.swap #menu",
    "#menu menu.more menu.mistakes mistakes.undo #menu",
    "#menu menu.more menu.end settle-up #menu",
    "#menu menu.more menu.mistakes mistakes.dealer 3 yes",
    OPEN_PLAYERS_MENU + "people.skip 2 #back yes",
    OPEN_MISTAKES_MENU + "mistakes.redo #menu",
    OPEN_PLAYERS_MENU + "people.rename 0 name.other name.remove #1 yes #menu",
    "#menu menu.end settle-up yes #menu menu.reopen yes",
    OPEN_MISTAKES_MENU + "mistakes.redo #menu",
)
# For a Skærvindsel that is entered after play.
UNDO_PREVIEW_ROUTES = (
    "#1 #2 #1 #1 #1 " * 2,
    "#1 #menu menu.more menu.mistakes mistakes.undo #menu #back",
    OPEN_MISTAKES_MENU + "mistakes.hands history.strike yes #back yes",
    OPEN_MISTAKES_MENU + "mistakes.redo #menu",
    OPEN_TABLE_MENU + "table.tariff #1 #3 ok tariff.throughout yes #back no",
)
SHOW_INTERIM_RESULT = "#menu menu.end end.so-far #menu"
GIVE_POOL_TO_BOX = OPEN_TABLE_MENU + "table.money more #3 #2 #menu"
ENTER_QUADRILLE_REMISE = "#1 #2 #1 #2 #1 #1"
POOL_ROUTES = (
    ENTER_QUADRILLE_REMISE,
    SHOW_INTERIM_RESULT,
    GIVE_POOL_TO_BOX,
    SHOW_INTERIM_RESULT,
    OPEN_TABLE_MENU + "#1 #back no",
    "#1 #2 #1 #1 #1 #2 #1 #1 #1 #1 " * 3 + "play-on",
)
# For a new Quadrille in which a counter has a value.
PAYMENT_ROUTES = (
    OPEN_TABLE_MENU + "table.money #3 #2 #menu",
    ENTER_QUADRILLE_REMISE,
    "#1 #menu menu.more menu.mistakes mistakes.hands history.strike yes ok #back",
    OPEN_MISTAKES_MENU + "mistakes.dealer 3",
    OPEN_MISTAKES_MENU + "mistakes.misdeal mistakes.next-dealer #back yes",
    ENTER_QUADRILLE_REMISE,
    OPEN_TABLE_MENU + "table.money #1 money.worth.none #menu",
    OPEN_TABLE_MENU + "table.money #3 #1 #menu",
    ENTER_QUADRILLE_REMISE,
    OPEN_TABLE_MENU + "table.money #3 #2 #menu",
    "#menu menu.end settle-up yes #back yes #menu menu.end settle-up yes more more",
    OPEN_TABLE_MENU + "table.money money.which.ended #menu",
)
TEN_PLAYER_ROUTES = (
    "#5 #5 #5 #5 #3 #5 #5 #5 #3 #2 #1 #1 #menu menu.give-result #3",
    OPEN_MISTAKES_MENU + "mistakes.hands history.earlier history.change #1 #menu",
    OPEN_TABLE_MENU + "table.tariff more more #2 #2 tariff.throughout yes",
    OPEN_TABLE_MENU + "table.tariff #1 #3 ok tariff.from-hand ok no #menu",
    OPEN_PLAYERS_MENU + "people.leave #1",
    OPEN_PLAYERS_MENU + "people.join name.other #2 ok #menu",
    OPEN_TABLE_MENU + "table.date #1",
    "#menu menu.end settle-up yes more more",
)

MAX_PAGE_TURNS = 4
MORE_KEY_ID = "#5"
ERRNO_IO = 5
FLASH_FILLER_BYTES = 920_000  # enough to cause the warning about low space
LOW_BATTERY_MILLIVOLTS = 3000
EMPTY_BATTERY_MILLIVOLTS = 2000


class ScreenshotTour:
    """Follows routes on simulated devices, and calls `on_screen(device)` at every screen."""

    def __init__(self, directory, language, on_screen, use_short_stack=False):
        self.directory = directory
        self.language = language
        self.on_screen = on_screen
        self._translator = get_translator(language, ("menus", "play"))
        self._use_short_stack = use_short_stack
        self._path_numbers = itertools.count()

    def visit_menus(self):
        """Visit the menus of a session, and those of a new device."""
        table = self.create_table("skaervindsel", MODE_AFTER_HAND)
        with self._start_session_device(table, date="2027-09-28") as device:
            self.follow_routes(device, *SESSION_ROUTES)
        with self.start_device({SETTINGS_PATH: self._encode_language_file()}) as device:
            self.follow_routes(device, *NEW_DEVICE_ROUTES)
        self.visit_undo_screens()
        self.visit_payment_screens()

    def visit_payment_screens(self):
        """Visit the screens on which what has been paid differs from what has been won."""
        table = SessionDriver(self.directory / "payments", "quadrille", LONG_NAMES)
        table.save_session(table.session.with_changes({"money": {"currency": "kr", "worth": 2500}}))
        with self._start_session_device(table) as device:
            self.follow_routes(device, *PAYMENT_ROUTES)

    def visit_undo_screens(self):
        """Visit the screens that undo a live hand, preview an undo, or would discard answers."""
        table = self.create_table("skaervindsel", MODE_LIVE)
        with self._start_session_device(table, club=["Sørne"]) as device:
            self.follow_routes(device, *LIVE_ROUTES)
        table = self.create_table("skaervindsel", MODE_AFTER_HAND)
        with self._start_session_device(table) as device:
            self.follow_routes(device, *UNDO_PREVIEW_ROUTES)

    def visit_rare_screens(self):
        """Visit the screens that need a pool, a negative pool, ten players, or only three."""
        table = self.create_table("quadrille", MODE_AFTER_HAND, last_round_doubled=True)
        with self._start_session_device(table) as device:
            self.follow_routes(device, *POOL_ROUTES)

        table = self.create_table("auction-quadrille", MODE_AFTER_HAND)
        overdraft = table.session.create_entry(KIND_ADJUSTMENT, [0], [9])
        table.save_session(table.session.with_changes({"carry": {"pool": -9}}, overdraft))
        with self._start_session_device(table) as device:
            self.follow_routes(device, SHOW_INTERIM_RESULT, GIVE_POOL_TO_BOX, SHOW_INTERIM_RESULT)

        table = self.create_table("skaervindsel", MODE_LIVE)
        for player in range(4):
            table.save_session(table_events.remove_player(table.session, player, f"Gast {player}"))
        with self._start_session_device(table) as device:
            device.evaluate("__import__('machine').RTC().datetime((2027, 9, 28, 1, 19, 0, 0, 0))")
            self.follow_routes(device, *TEN_PLAYER_ROUTES)

        table = SessionDriver(self.directory / "three-players", "skat", LONG_NAMES[:3])
        with self._start_session_device(table) as device:
            self.follow_routes(device, "#1 #1 #1 #1", OPEN_TABLE_MENU + "table.game #1")

    def visit_error_screens(self):
        """Visit the warnings about files, flash space, crashes, failed writes and the battery."""
        language_file = self._encode_language_file()
        files_and_routes = (
            ({SETTINGS_PATH: language_file, CONFIG_PATH: b"{"}, ""),
            ({CONFIG_PATH: language_file, SETTINGS_PATH: b"["}, ""),
            ({CONFIG_PATH: language_file, SETTINGS_PATH: b'{"open": "gone"}'}, "start.continue ok"),
            ({SETTINGS_PATH: language_file, "/filler": bytes(FLASH_FILLER_BYTES)}, ""),
        )
        for files, route in files_and_routes:
            with self.start_device(files) as device:
                self.follow_routes(device, route)

        table = self.create_table("skaervindsel", MODE_AFTER_HAND)
        ledger = table.ledger_path.read_bytes()
        table.ledger_path.write_bytes(ledger[: ledger.rindex(b"\n\n")])
        with self._start_session_device(table) as device:
            self.follow_routes(device, "loss.dismiss")

        table.ledger_path.write_bytes(ledger.replace(b"adjustment", b"adjustmenx", 1))
        files = table.build_device_files(language=self.language)
        with self.start_device(files, usb=False) as device:
            self.follow_routes(device, OPEN_MISTAKES_MENU + "mistakes.hands history.back-ten")
            self.follow_routes(device, "history.reenter #back #menu")
            device.evaluate(f"{APP}.show_crash_notice('KeyError: 7')")
            self.follow_routes(device, "#menu #menu")
            for errno in (ERRNO_NO_SPACE, ERRNO_IO):
                device.evaluate(f"{APP}._show_write_error(OSError({errno}), None)")
                self.follow_routes(device, "#back go-back")
            device.set_battery(LOW_BATTERY_MILLIVOLTS)
            self.follow_routes(device, "#5 #menu #menu")
            device.set_battery(EMPTY_BATTERY_MILLIVOLTS)
            self.follow_routes(device, "#menu #menu #5 go-back")

    def visit_game(self, game_name, hand_count=4):
        """Play random hands of a game in three entry modes, and visit its help and tariff."""
        for entry_mode in (MODE_AFTER_HAND, MODE_CONTRACT_FIRST, MODE_LIVE):
            table = self.create_table(game_name, entry_mode)
            mode_hand_count = 1 if entry_mode == MODE_CONTRACT_FIRST else hand_count
            with self._start_session_device(table) as device:
                for key_codes in table.play_random_hands(mode_hand_count):
                    self.follow_routes(device, *[KEY_IDS[key_code] for key_code in key_codes])
                if entry_mode == MODE_AFTER_HAND:
                    self.visit_help_and_tariff(device)

    def visit_help_and_tariff(self, device):
        """Visit every page of the help and the tariff, then the last hand and the result so far."""
        open_tariff = "#menu " + OPEN_TABLE_MENU + "table.tariff"
        for route in ("#menu menu.help", "help.tariff", "help.bids", "help.cards", open_tariff):
            self.follow_routes(device, route)
            first_page_text = device.text()
            while self._has_more_key(device):
                self.follow_routes(device, MORE_KEY_ID)
                if device.text() == first_page_text:
                    break
        self.follow_routes(device, "#menu", OPEN_MISTAKES_MENU + "mistakes.hands #4 #menu")
        self.follow_routes(device, "#menu menu.end end.so-far")

    def create_table(self, game, entry_mode, **options):
        """Return a `SessionDriver` for `game` with six long names and four-digit totals."""
        root_directory = self.directory / f"table-{next(self._path_numbers)}"
        table = SessionDriver(root_directory, game, LONG_NAMES, entry_mode, options=options)
        for payer in (0, 2, 4):
            session = table_events.record_adjustment(table.session, payer, payer + 1, 4321 + payer)
            table.save_session(session)
        return table

    def create_flash_path(self):
        return self.directory / f"flash-{next(self._path_numbers)}.bin"

    def start_device(self, files, **options):
        """Return a `Simulator` that has `files`, for use as a context manager."""
        if self._use_short_stack:
            files = files | short_stack.build_device_files()
            options["heap_kb"] = short_stack.HEAP_KB
        return Simulator(self.create_flash_path(), files=files, **options)

    def follow_routes(self, device, *routes):
        self.on_screen(device)
        for key in " ".join(routes).split():
            device.press(key if key in KEY_IDS else self._find_key(device, key))
            # Only the failure to open a session is expected in the log.
            assert all("in restore_state" in crash for crash in device.crashes), device.crashes[0]
            self.on_screen(device)

    def _start_session_device(self, table, **settings):
        return self.start_device(table.build_device_files(language=self.language, **settings))

    def _find_key(self, device, key):
        """Turn pages until the label of `key` is shown, and return what to press for it."""
        label = LONG_NAMES[int(key)] if key.isdigit() else self._translate_label(key)
        for _ in range(MAX_PAGE_TURNS):
            # Hyphens are ignored, since a label may be split over two lines at one.
            for key_id, shown_label in zip(KEY_IDS, device.labels(), strict=False):
                if shown_label.replace("-", "") == label.replace("-", ""):
                    return key_id
            if not self._has_more_key(device):
                break
            device.press(MORE_KEY_ID)
            self.on_screen(device)
        return label

    def _has_more_key(self, device):
        return device.labels()[KEY_IDS.index(MORE_KEY_ID)] == self._translate_label("more")

    def _translate_label(self, message_key):
        return self._translator.translate_label(message_key).replace(SOFT_HYPHEN, "")

    def _encode_language_file(self):
        """Return a configuration or settings file that only sets the tour's language."""
        return json.dumps({"language": self.language}).encode()
