"""`spadille doctor`: report on a device and test its hardware."""

from typing import TYPE_CHECKING

import click

from spadille_host.commands._options import port_option
from spadille_host.commands._prompts import connect_device, show_progress

if TYPE_CHECKING:
    from spadille_host.usb.diagnostics import Finding

_TOPIC_COLUMN_WIDTH = 19


@click.command()
@port_option
@click.option(
    "--keys/--no-keys",
    "should_test_keys",
    default=True,
    help="Test the panel and each key.  [default: do]",
)
def command(port: str | None, should_test_keys: bool) -> None:
    """Report on the device, and test its panel and keys.

    A fault is marked with ! and makes the exit status 1.
    """
    from spadille_host.usb.diagnostics import (
        FILE_SYSTEM_TOPIC,
        FIRMWARE_TOPIC,
        check_device,
        check_panel_and_keys,
    )

    with connect_device(port) as device:
        with show_progress("Checking") as on_progress:
            findings = list(check_device(device, on_progress))
        _print_findings(findings)
        faulty_topics = {finding.topic for finding in findings if finding.is_fault}
        if should_test_keys and faulty_topics.isdisjoint({FIRMWARE_TOPIC, FILE_SYSTEM_TOPIC}):
            click.echo("\nThe panel should show a frame and a chequered band. Press each key once.")
            hardware_findings = list(check_panel_and_keys(device))
            _print_findings(hardware_findings)
            findings += hardware_findings
    if any(finding.is_fault for finding in findings):
        raise SystemExit(1)


def _print_findings(findings: list[Finding]) -> None:
    for finding in findings:
        marker = "!" if finding.is_fault else " "
        heading = f"{marker} {finding.topic}".ljust(_TOPIC_COLUMN_WIDTH)
        click.echo(heading + finding.text.replace("\n", "\n" + " " * _TOPIC_COLUMN_WIDTH))
