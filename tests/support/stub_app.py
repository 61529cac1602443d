"""The smallest app that the event loop can run, so that driver tests need no game.

This module runs on the device. Keys 1 to 5 append their digit to a line of text, which is saved in
/digits. Back toggles `is_between_hands`, and Menu raises an exception.

The prefix `stub_` keeps the minifier from mistaking an attribute for one of the firmware's.
"""

from spadille.graphics.box import ALIGN_CENTER, ALIGN_LEFT, FONT_BODY, FONT_SMALL, Box
from spadille.ui.key_codes import KEY_BACK, KEY_MENU, KEY_WIDTH, KEYS_TOP


class App:
    is_input_blocked = False

    def __init__(self, platform, renderer):
        self.renderer = renderer
        self.is_between_hands = True
        self.stub_crash_summary = ""
        try:
            with open("/digits") as file:
                self.stub_digits = file.read()
        except OSError:
            self.stub_digits = ""
        self.stub_saved_length = len(self.stub_digits)

    def handle_key(self, key_code):
        if key_code == KEY_MENU:
            raise ValueError("menu after " + str(len(self.stub_digits)))
        if key_code == KEY_BACK:
            self.is_between_hands = not self.is_between_hands
        else:
            self.stub_digits += str(key_code + 1)

    def draw_screen(self):
        view = [
            Box(0, 0, 400, 25, FONT_BODY, self.stub_digits[-30:], ALIGN_LEFT),
            Box(0, 100, 400, 25, FONT_BODY, self.stub_crash_summary, ALIGN_LEFT),
        ]
        for key_code, label in enumerate(("One", "Two", "Three", "Four", "Five")):
            left = key_code * KEY_WIDTH
            view.append(Box(left, KEYS_TOP, KEY_WIDTH, 20, FONT_SMALL, label, ALIGN_CENTER))
        return self.renderer.update_view(view)

    def save_state(self):
        if self.stub_saved_length < len(self.stub_digits):
            with open("/digits", "a") as file:
                file.write(self.stub_digits[self.stub_saved_length :])
            self.stub_saved_length = len(self.stub_digits)
        return False

    def on_screen_shown(self):
        pass

    def run_idle_task(self):
        return False

    def show_crash_notice(self, summary):
        self.stub_crash_summary = summary
