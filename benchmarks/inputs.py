"""Seeded ledgers, club directories and spreadsheets for the benchmarks of `spadille`."""

import csv
import datetime
import itertools
import random

import _paths  # noqa: F401
import xlsxwriter
from timing import SEED

from spadille.ledger.record_codec import RECORD_START, encode_record
from spadille.scoring.games import load_game
from spadille.scoring.hand_draft import MODE_AFTER_HAND, MODE_LIVE
from spadille_host.config.editor import add_example_game, create_config_file
from support.all_games import GAMES
from support.evenings import SessionDriver
from support.mixed_session import MixedSessionDriver

HANDS_PER_SESSION = 50
SESSIONS_PER_WEEK = 5
FIRST_DATE = datetime.date(1985, 1, 8)
FIRST_NAMES = "Aage Bente Claus Dagny Ejner Frida Gorm Helga Ib Jytte Knud Lis Mogens Søren Åse"
SURNAMES = "Bach Dahl Friis Holm Juhl Krog Lund Møller Nyborg Ravn Skov Toft Vang Winther Østby"
PLAYER_NAMES = [" ".join(name) for name in itertools.product(FIRST_NAMES.split(), SURNAMES.split())]
random.Random(SEED).shuffle(PLAYER_NAMES)
MEMBER_NAMES = PLAYER_NAMES[:100]


def create_session(root_directory, game, hand_count, entry_mode=MODE_LIVE, seed=0):
    driver = SessionDriver(root_directory, game, entry_mode=entry_mode, seed=SEED + seed)
    driver.play_random_hands(hand_count)
    return driver


def create_mixed_session(root_directory, event_count):
    """Create a session with hands, corrections, undos, new players, and game and rule changes."""
    mixed_driver = MixedSessionDriver(root_directory, load_game("skat"), SEED)
    for _ in range(event_count):
        mixed_driver.apply_random_event()
    return mixed_driver.driver


def generate_ended_sessions(work_directory, session_count=20):
    """Yield drivers of ended sessions of every game, entered live and after each hand."""
    modes_and_games = itertools.cycle(itertools.product((MODE_LIVE, MODE_AFTER_HAND), GAMES))
    for index, (entry_mode, game) in enumerate(itertools.islice(modes_and_games, session_count)):
        root_directory = work_directory / f"table-{index}"
        driver = create_session(root_directory, game, HANDS_PER_SESSION, entry_mode, index)
        driver.save_session(driver.session.with_changes({"ended": True}))
        yield driver


def generate_ledger_files(drivers, ledger_count):
    """Yield (file name, data) for copies of the ledgers of `drivers`.

    Each copy has its own session id, date and player names.
    """
    for index, driver in zip(range(ledger_count), itertools.cycle(drivers)):
        rng = random.Random(SEED + index)
        session_id = rng.randbytes(6).hex()
        start_fields = driver.session.state.start_record.stored_fields
        data = driver.ledger_path.read_bytes().replace(
            encode_record(0, RECORD_START, start_fields),
            encode_record(0, RECORD_START, start_fields | {"id": session_id}),
        )
        changed_session = driver.session.with_changes(
            {
                "date": str(FIRST_DATE + datetime.timedelta(weeks=index // SESSIONS_PER_WEEK)),
                "names": rng.sample(PLAYER_NAMES, len(driver.session.table.player_names)),
            }
        )
        yield f"{session_id}.ledger", data + b"".join(changed_session.encode_unsaved_records())


def create_club_directory(directory, drivers, ledger_count):
    directory.mkdir()
    create_config_file(directory / "club.toml", "en", {"club": MEMBER_NAMES})
    for file_name, data in generate_ledger_files(drivers, ledger_count):
        (directory / file_name).write_bytes(data)
    return directory


def generate_result_rows(row_count):
    """Yield a heading and results for ten tables of four a day. 1% of the names are misspelled."""
    rng = random.Random(SEED)
    yield "Dato", "Bord", "Navn", "Resultat"
    for index in range(row_count):
        day, player_index = divmod(index, 40)
        table_index, seat = divmod(player_index, 4)
        if player_index == 0:
            present_names = rng.sample(PLAYER_NAMES, 40)
        if seat == 0:
            totals = [rng.randint(-300, 300) for _ in range(3)]
            totals.append(-sum(totals))
        name = present_names[player_index]
        if rng.random() < 0.01:
            name += "e"
        yield FIRST_DATE + datetime.timedelta(day), table_index + 1, name, totals[seat]


def create_spreadsheet(path, row_count):
    """Write results to `path`, as CSV or XLSX according to its suffix."""
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=";").writerows(generate_result_rows(row_count))
        return path
    with xlsxwriter.Workbook(path, {"default_date_format": "dd.mm.yyyy"}) as workbook:
        worksheet = workbook.add_worksheet()
        for row_index, row in enumerate(generate_result_rows(row_count)):
            worksheet.write_row(row_index, 0, row)
    return path


def create_config_files(work_directory):
    """Return, by label, the sample configuration and a club's that is close to the size limit."""
    sample_path = work_directory / "sample.toml"
    create_config_file(sample_path)
    large_path = work_directory / "large.toml"
    create_config_file(large_path, "da", {"club": MEMBER_NAMES})
    add_example_game(large_path, "solo-whist")
    with large_path.open("a", encoding="utf-8") as file:
        file.write("# vedtaget på generalforsamlingen\n" * 6500)
    return {"the sample": sample_path, f"{large_path.stat().st_size // 1024} KB": large_path}
