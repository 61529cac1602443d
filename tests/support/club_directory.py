"""A club's ledger directory for tests, filled with sessions whose payments are known."""

import json
import shutil

from support.cli import run_cli
from support.evenings import SessionDriver


class ClubDirectory:
    """The directory `path` under `root_directory`, and the `spadille` commands that use it."""

    def __init__(self, root_directory):
        self.root_directory = root_directory
        self.path = root_directory / "club"
        self.path.mkdir()
        self._session_count = 0

    def start_session(self, game_name="skaervindsel", **options):
        """Start a session on a new device, and return its `SessionDriver`."""
        self._session_count += 1
        device_directory = self.root_directory / f"device-{self._session_count}"
        return SessionDriver(device_directory, game_name, seed=self._session_count, **options)

    def copy_ledgers(self, *drivers):
        """Copy the ledgers of `drivers` into the directory, as a fetch from their devices would."""
        for driver in drivers:
            shutil.copy(driver.ledger_path, self.path)

    def add_session(self, **options):
        """Add a session of one hand, in which players 0 and 2 each win 2 from players 1 and 3."""
        driver = self.start_session(**options)
        play_plain_hand(driver, declarer_id=0, partner_id=2)
        self.copy_ledgers(driver)
        return driver

    def run_command(self, command_name, *arguments, **options):
        return run_cli(command_name, "--folder", self.path, *arguments, **options)

    def export_season(self, *arguments):
        """Return the parsed JSON that `spadille season` writes with `arguments`."""
        result = self.run_command("season", "--format", "json", *arguments)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    def get_player_field(self, field_name, *arguments):
        """Return the field `field_name` of each player in the season's JSON, by player name."""
        players = self.export_season(*arguments)["players"]
        return {player["name"]: player[field_name] for player in players}

    def get_scores(self, *arguments):
        return self.get_player_field("score", *arguments)

    def import_file(self, content, *arguments, file_name="paper.csv"):
        """Run `spadille import --yes` on a file that holds `content`, which is text or bytes."""
        file_path = self.root_directory / file_name
        file_path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self.run_command("import", file_path, "--yes", *arguments)


def get_seat_label(driver, player_id):
    """Return the answer label that selects `player_id` in the next hand."""
    return f"@{driver.session.players.index(player_id)}"


def play_plain_hand(driver, declarer_id, partner_id, result="won"):
    """Play a Skærvindsel hand without extras: each loser pays 2, or 4 if the declarers lose."""
    labels = [
        get_seat_label(driver, declarer_id),
        get_seat_label(driver, partner_id),
        "contract.longest",
        f"result.{result}",
    ]
    if result == "won":
        labels.append("0")  # The number of matadors.
    driver.play_hand(*labels)
