"""The entry point of `python -m spadille_host`, which desktop shortcuts run."""

from spadille_host.cli import main

main()
