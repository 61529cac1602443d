"""The rules engine: converts the facts of a hand into payments and their reasons.

This package does no I/O and contains no translated text. Text is returned as a *phrase*: a message
id and its arguments joined by colons, such as "matador:3:3". Each argument is a number, another
message id, or a seat written as "@2". The `i18n` package translates phrases.
"""
