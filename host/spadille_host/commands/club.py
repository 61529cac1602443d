"""`spadille club`: start, open or stop the club secretary's web page."""

from functools import partial
from pathlib import Path

import click

from spadille_host.commands import _options


@click.command()
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option(
    "--stop", "should_stop", is_flag=True, help="Stop the page that is running for this folder."
)
@click.option(
    "--shortcut",
    "should_create_shortcut",
    is_flag=True,
    help="Put a shortcut to the page on the desktop.",
)
@_options.port_option
@_options.ledger_directory_option
def command(
    no_browser: bool,
    should_stop: bool,
    should_create_shortcut: bool,
    port: str | None,
    ledger_directory: Path,
) -> None:
    """Open the club secretary's page, on this computer alone.

    It fetches evenings, keeps the members and the rules, updates the device, takes in paper tables
    and prints the season. If it is running already, that one is opened.
    """
    from spadille_host.club.server import run_server, stop_server

    ledger_directory = ledger_directory.resolve()
    if should_create_shortcut:
        from spadille_host.club.desktop_shortcut import create_desktop_shortcut

        click.echo(f"Made {create_desktop_shortcut(ledger_directory)}.")
    elif should_stop:
        was_running = stop_server(ledger_directory)
        click.echo("Stopped." if was_running else "It was not running.")
    else:
        run_server(ledger_directory, port, on_ready=partial(_show_url, open_browser=not no_browser))


def _show_url(url: str, open_browser: bool) -> None:
    import threading
    import webbrowser

    click.echo(url)
    click.echo("To stop it: the page's own button, or `spadille club --stop`.", err=True)
    if open_browser:
        # With some browsers, webbrowser.open returns only when the browser exits.
        threading.Thread(target=webbrowser.open, args=(url,)).start()
