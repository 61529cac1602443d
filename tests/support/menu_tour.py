"""A tour of every menu that works in any game, at a full table. It tests the heap and the speed."""

import random

from spadille_host.i18n.translator import get_translator
from spadille_host.sim.screen_text import find_keys_by_label
from spadille_host.sim.simulator import KEY_IDS
from support.full_table import LANGUAGE
from support.screens import STATE

# A route is a list of steps that starts and ends between hands. A step is a key id, the message
# key of a label, or one of these three.
PAGE_THROUGH = "*pages"  # press More until the first page is back
START_HAND = "*start"  # give one answer of a hand
ANSWER_ALL = "*answers"  # press OK, or else the first labeled key, until the menus have closed
MISTAKES = "#menu menu.mistakes "
PLAYERS = "#menu menu.players "
TABLE = "#menu menu.table "
NEW_TARIFF_ROUTE = TABLE + "table.tariff #1 #4 ok tariff.throughout yes"
MENU_ROUTES = (
    "#menu menu.help *pages help.tariff *pages help.bids *pages help.cards *pages #menu",
    "*start #menu menu.totals ok menu.more #menu #back",
    MISTAKES + "mistakes.redo ok mistakes.undo yes",
    MISTAKES + "mistakes.redo yes",
    MISTAKES + "mistakes.hands history.earlier history.later history.back-ten #menu",
    MISTAKES + "mistakes.hands history.strike yes",
    MISTAKES + "mistakes.hands history.restore yes",
    MISTAKES + "mistakes.hands history.change #1 #2 *answers",
    MISTAKES + "mistakes.hands history.back-ten history.strike yes #back yes",
    MISTAKES + "mistakes.dealer #2 #back no",
    MISTAKES + "mistakes.misdeal mistakes.next-dealer",
    MISTAKES + "mistakes.penalty #2 #4 ok",
    MISTAKES + "mistakes.adjustment #1 #2 #3 ok",
    PLAYERS + "people.swap #1 #3",
    PLAYERS + "people.skip #2 #back no",
    PLAYERS + "people.leave #2 *answers",
    PLAYERS + "people.join *answers",
    PLAYERS + "people.rename #1 name.other name.spell #1 #1 #2 #2 done",
    TABLE + "table.tariff *pages #1 #4 ok tariff.from-now",
    NEW_TARIFF_ROUTE,
    TABLE + "table.money *pages #2 #4 ok #menu",
    TABLE + "table.date #1 *answers",
    TABLE + "table.games *pages #menu",
    TABLE + "table.language #back table.entry #3",
    "#menu menu.end end.so-far *pages #menu",
    "#menu menu.end end.aside start.continue #1",
    "#menu menu.end settle-up yes *pages #menu menu.reopen yes",
)
# These run last, since they leave the game that is being measured.
CLOSING_ROUTES = (
    TABLE + "table.game *pages #2 *answers",
    "#menu menu.end settle-up yes start.new #1 #2 name.other name.none date.none #1",
)
PRESSES_AFTER_MENUS = 40
MAX_PAGE_COUNT = 12


class MenuTour:
    """Follows routes on `simulator`. A subclass can override `press_key` to observe each press."""

    def __init__(self, simulator):
        self.simulator = simulator
        self._translator = get_translator(LANGUAGE, ("menus", "play"))

    def visit_every_menu(self, seed):
        """Visit every menu, then play live in the heap that the menus have left."""
        rng = random.Random(seed)
        for route in MENU_ROUTES:
            self.follow_route(route)
        for _ in range(PRESSES_AFTER_MENUS):
            self.press_key(rng.choice(self.list_labeled_keys()))
        while self.simulator.evaluate(f"len({STATE}.draft.labels)"):
            self.press_key("#back")
        for route in CLOSING_ROUTES:
            self.follow_route(route)

    def follow_route(self, route):
        for step in route.split():
            if step == PAGE_THROUGH:
                first_page = self.simulator.text()
                while self._find_key("more"):
                    self.press_key(self._find_key("more"))
                    if self.simulator.text() == first_page:
                        break
            elif step == START_HAND:
                while not self.simulator.evaluate(f"len({STATE}.draft.labels)"):
                    self.press_key(self.list_labeled_keys()[-2])
            elif step == ANSWER_ALL:
                while self.simulator.evaluate(f"{STATE}.is_menu_open"):
                    self.press_key(self._find_key("ok") or self.list_labeled_keys()[0])
            else:
                self.press_key(step if step in KEY_IDS else self._page_to_key(step))

    def list_labeled_keys(self):
        return [KEY_IDS[index] for index, label in enumerate(self.simulator.labels()) if label]

    def press_key(self, key_id):
        self.simulator.press(key_id)
        assert not self.simulator.crashes, self.simulator.crashes[0]

    def _find_key(self, message_key):
        label = self._translator.translate_label(message_key).replace("\xad", "")
        key_indexes = find_keys_by_label(label, self.simulator.labels())
        return KEY_IDS[key_indexes[0]] if key_indexes else None

    def _page_to_key(self, message_key):
        """Press More until a key has the label `message_key`, and return that key's id."""
        for _ in range(MAX_PAGE_COUNT):
            if key_id := self._find_key(message_key):
                return key_id
            if not self._find_key("more"):
                break
            self.press_key(self._find_key("more"))
        raise LookupError(f"no key for {message_key!r} on this screen:\n{self.simulator.text()}")
