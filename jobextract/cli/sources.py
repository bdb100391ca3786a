import click

from jobextract.cli.options import current_workspace, exit_on
from jobextract.cli.output import echo_json, echo_table, json_option

VERDICTS = {True: "ok", False: "failed", None: "not asked"}


@click.command()
@click.option("--check", is_flag=True, help="Make one request to each source in jobextract.toml, and save nothing.")
@click.option(
    "--all",
    "all_sources",
    is_flag=True,
    help="With --check: try every source on a known public board, and read its ads.",
)
@json_option
def sources(check: bool, all_sources: bool, as_json: bool) -> None:
    """List the sources; * marks those in jobextract.toml."""
    if all_sources and not check:
        raise click.UsageError("--all goes with --check.")
    found = current_workspace().check_sources(all_sources=all_sources) if check else current_workspace().sources()
    if as_json:
        echo_json(found)
    elif check:
        if all_sources:
            click.echo(_circumstances())
        echo_table((source["name"], VERDICTS[source["ok"]], source["detail"]) for source in found)
    else:
        echo_table((source["name"] + " *" * source["configured"], source["summary"]) for source in found)
    exit_on(check and any(source["ok"] is False for source in found))


def _circumstances() -> str:
    """Return the first line of a bug report."""
    import platform
    from datetime import UTC, datetime
    from importlib.metadata import version

    system = f"Python {platform.python_version()}, {platform.system()}"
    return f"jobextract {version('jobextract')}, {system}, {datetime.now(UTC):%Y-%m-%d}"
