"""All that runs on the Pico. CPython imports the same files."""

VERSION = "0.2.0"
