"""Prompts and progress bars, all on standard error."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import click

from spadille_host.errors import UserError

if TYPE_CHECKING:
    from spadille.board.board_specs import BoardSpec
    from spadille_host.usb import DeviceClient


def _run_prompt[Answer](prompt: Callable[[], Answer]) -> Answer | None:
    """Return the answer to `prompt`, or None if standard input is not a terminal and has ended."""
    try:
        return prompt()
    except click.Abort:
        if sys.stdin.isatty():
            raise
        click.echo(err=True)
        return None


def ask_confirmation(question: str) -> bool:
    return bool(_run_prompt(lambda: click.confirm(question, err=True)))


def create_confirmer(assume_yes: bool) -> Callable[[str], bool]:
    """Return a function that asks a yes-or-no question, unless `assume_yes` answers it."""
    return lambda question: assume_yes or ask_confirmation(question)


def ask_choice(question: str, choices: list[str], option_name: str) -> str:
    """Ask for one of `choices`. `option_name` is the option that gives the answer in advance."""
    if len(choices) == 1:
        return choices[0]
    for number, choice in enumerate(choices, 1):
        click.echo(f"{number}  {choice}", err=True)
    number_type = click.IntRange(1, len(choices))
    selected_number = _run_prompt(lambda: click.prompt(question, type=number_type, err=True))
    if selected_number is None:
        raise UserError(f"There was no answer. Give it with {option_name}.")
    return choices[selected_number - 1]


def ask_board(name: str | None, candidates: Sequence[BoardSpec]) -> BoardSpec:
    """Return the board called `name` among `candidates`. Ask which one if `name` is None."""
    boards_by_name = {board.name: board for board in candidates}
    if not name:
        question = "Which board? (A W has a metal box near one end.)"
        name = ask_choice(question, list(boards_by_name), "--board")
    if name not in boards_by_name:
        raise UserError(f"This is no {name}: its chip makes it a {' or a '.join(boards_by_name)}.")
    return boards_by_name[name]


def connect_device(port: str | None) -> contextlib.AbstractContextManager[DeviceClient]:
    """Connect to the device at `port`. Without a port, search, and ask if there are several."""
    from spadille_host import usb

    return usb.connect_device(port, lambda ports: ask_choice("Which Pico?", ports, "--port"))


@contextlib.contextmanager
def show_progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a callback that takes the bytes done and the total, and draws a bar on a terminal."""
    with contextlib.ExitStack() as exit_stack:
        bar = None

        def update_bar(done_bytes: int, total_bytes: int) -> None:
            nonlocal bar
            if not sys.stderr.isatty():
                return
            if bar is None:  # an operation that reports no progress shows no bar
                bar = exit_stack.enter_context(
                    click.progressbar(length=total_bytes, label=label, file=sys.stderr)
                )
            bar.length = total_bytes
            bar.update(done_bytes - bar.pos)

        yield update_bar
