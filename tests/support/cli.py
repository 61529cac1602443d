"""Running the `spadille` command in the test process."""

from click.testing import CliRunner

from spadille_host.cli import main


def run_cli(*arguments, user_input=None):
    """Run `spadille` with `arguments`, and `user_input` as stdin. Return Click's result."""
    return CliRunner().invoke(
        main, [str(argument) for argument in arguments], user_input, catch_exceptions=False
    )


def get_error_line(result):
    """Assert that the command of `result` failed with one line of error output, and return it."""
    assert result.exit_code == 1, result.output
    (line,) = result.stderr.splitlines()
    return line
