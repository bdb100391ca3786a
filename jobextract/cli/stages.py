"""Defines `run` and the commands for single stages."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from jobextract.cli.options import current_workspace, exit_on, given, scheduler_option, setting_options, workers_option
from jobextract.cli.output import echo
from jobextract.util.errors import UsageError

dry_run_option = click.option("--dry-run", is_flag=True, help="Print the plan and change nothing.")


class PerSource(click.Group):
    """A command whose first argument names a source, whose settings then become its options."""

    action: Callable[..., None]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        from inspect import getdoc

        from jobextract.source.registry import source_class, source_names

        def call(targets: tuple[str, ...], **options: Any) -> None:
            shared = {name: options.pop(name) or value for name, value in ctx.params.items()}
            self.action(cmd_name, targets, given(options), **shared)

        if (command := _command_for(cmd_name, ctx.info_name)) and cmd_name not in source_names():
            raise UsageError(f"A source's name comes first, and that is none. Try: {command}")
        targets = click.Argument(["targets"], nargs=-1, metavar="[TARGET]...")
        parameters = [targets, *setting_options(cmd_name), *self.params]
        return click.Command(cmd_name, callback=call, params=parameters, help=getdoc(source_class(cmd_name)))


def _command_for(target: str, verb: str | None) -> str | None:
    """Return the command that was probably meant, if a path or URL was given in place of a source."""
    if target.startswith(("http://", "https://")):
        return "jobextract add URL"
    return f"jobextract {verb} files {shlex.quote(target)}" if "." in target or Path(target).exists() else None


@click.group(cls=PerSource, invoke_without_command=True, subcommand_metavar="[SOURCE [TARGET]...]")
@dry_run_option
@workers_option
@scheduler_option
def run(**options: Any) -> None:
    """Download, extract, normalise and merge.

    Without a source, for every source in jobextract.toml. `jobextract run SOURCE --help` lists a source's options.
    """
    if click.get_current_context().invoked_subcommand is None:
        _run(None, (), {}, **options)


def _run(source: str | None, targets: tuple[str, ...], settings: dict[str, Any], dry_run: bool, **how: Any) -> None:
    if dry_run:
        echo("\n".join(current_workspace().plan(source, *targets, **settings)))
    else:
        exit_on(current_workspace().run(source, *targets, **how, **settings).problems)


@click.group(cls=PerSource, subcommand_metavar="SOURCE [TARGET]...")
@dry_run_option
def download(**_: Any) -> None:
    """Fetch a source's raw data.

    A target is what the source needs: a path, a board's name, a URL pattern. Without any, those in jobextract.toml
    are used, else the source's own. `jobextract download SOURCE --help` lists a source's options.
    """


def _download(source: str, targets: tuple[str, ...], settings: dict[str, Any], dry_run: bool) -> None:
    if dry_run:
        _run(source, targets, settings, dry_run)
    else:
        exit_on(current_workspace().download(source, *targets, **settings).problems)


run.action, download.action = _run, _download


@click.command()
@click.argument("source")
@workers_option
@scheduler_option
def extract(source: str, **how: Any) -> None:
    """Find the ads in a source's raw data."""
    exit_on(current_workspace().extract(source, **how).problems)


@click.command()
@click.argument("source")
@workers_option
@scheduler_option
def normalise(source: str, **how: Any) -> None:
    """Map a source's ads onto the table's columns."""
    exit_on(current_workspace().normalise(source, **how).problems)


@click.command()
@workers_option
@scheduler_option
def merge(**how: Any) -> None:
    """Rebuild the tables from all sources."""
    exit_on(current_workspace().merge(**how).problems)
