"""The club's configuration file: its model, validation and editing.

Nothing in this package prints or prompts. `editor` is not imported here, because tomlkit is slow
to import and most commands only read the file.
"""

from spadille_host.config.loader import include_example, load_config, parse_config
from spadille_host.config.model import Config

__all__ = ["Config", "include_example", "load_config", "parse_config"]
