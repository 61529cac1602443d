"""Directories that tests and benchmarks read."""

from pathlib import Path

PROJECT_ROOT = Path(__file__).parents[2]
FIXTURES_DIRECTORY = PROJECT_ROOT / "tests" / "fixtures"
# Outside data sets. They are not part of the project, so tests that need them skip without them.
SHARED_DIRECTORY = PROJECT_ROOT.parent / "shared"
