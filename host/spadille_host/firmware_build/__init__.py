"""Builds what is installed on a device: the firmware bundle, flash images and UF2 files."""
