"""The `spadille` command, which loads its subcommands from `commands/` and reports their errors."""

import errno
import gc
import importlib
import io
import pkgutil
import sys
from typing import override

import click

from spadille import VERSION
from spadille_host import commands
from spadille_host.errors import UserError

_SERVER_COMMANDS = ("club", "sim")  # they run for hours, so they keep the default GC threshold
_BATCH_GC_THRESHOLD = 100_000  # the other commands create many objects and few reference cycles
_ADVICE_BY_ERRNO = {
    errno.EACCES: "Change its permissions, or choose another place.",
    errno.EROFS: "Choose another place.",
    errno.ENOENT: "Check the name and its folder.",
    errno.ENOSPC: "Make room on that disk.",
}


class LazyCommandGroup(click.Group):
    """A command group that imports only the module of the subcommand that runs."""

    @override
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(
            module.name.removesuffix("_")
            for module in pkgutil.iter_modules(commands.__path__)
            if not module.name.startswith("_")
        )

    @override
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module_name = "import_" if cmd_name == "import" else cmd_name
        return importlib.import_module(f"{commands.__name__}.{module_name}").command

    @override
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        command_names = self.list_commands(ctx)
        requested_name = args[0]
        if requested_name not in command_names and not ctx.resilient_parsing:
            from spadille_host.input_matching import describe_value, format_suggestion

            suggestion = format_suggestion(requested_name, command_names)
            raise UserError(f"There is no command {describe_value(requested_name)}. {suggestion}")
        return super().resolve_command(ctx, args)

    @override
    def invoke(self, ctx: click.Context) -> object:
        """Run the subcommand. Report a UserError or an OSError as one line, with exit status 1."""
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(error.message) from error
        except BrokenPipeError:
            raise  # click exits quietly when a pager closes
        except OSError as error:
            raise click.ClickException(_describe_os_error(error)) from error


def _describe_os_error(error: OSError) -> str:
    path_prefix = f"{error.filename}: " if error.filename else ""
    advice = _ADVICE_BY_ERRNO.get(error.errno or 0, "")
    return f"{path_prefix}{error.strerror or error}. {advice}".strip()


@click.group(cls=LazyCommandGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="spadille")
@click.pass_context
def main(context: click.Context) -> None:
    """Spadille, the scorer that sits on the card table."""
    if context.invoked_subcommand not in _SERVER_COMMANDS:
        gc.set_threshold(_BATCH_GC_THRESHOLD)
    # Windows would write redirected output in a code page that has no − or ♣.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
