"""The example custom games, each a TOML file in this directory."""

from pathlib import Path

EXAMPLE_PATHS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
