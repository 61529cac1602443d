"""The codes of the seven keys, and the screen area that holds the labels of the answer keys."""

from spadille.graphics.box import SCREEN_WIDTH

# The answer keys have the codes 0 to 4, from left to right.
ANSWER_KEY_COUNT = 5
KEY_BACK = 5
KEY_MENU = 6

# Every box at or below the pixel row KEYS_TOP is part of the label of the answer key under it.
KEYS_TOP = 254
KEY_WIDTH = SCREEN_WIDTH // ANSWER_KEY_COUNT
