"""Drivers for the panel, keys and power supply: the only package that imports `machine`."""
