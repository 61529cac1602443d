"""Stubs for the Pico's hardware that run inside unix MicroPython, starting from `boot.py`.

The MicroPython process is the guest, and the CPython process that controls it is the host.
"""
