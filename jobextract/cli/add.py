from typing import Any

import click

from jobextract.cli.options import current_workspace, exit_on, given
from jobextract.cli.output import echo_json, echo_table, json_option
from jobextract.util.progress import log


@click.command()
@click.argument("addresses", nargs=-1, metavar="[URL | FILE]...")
@click.option("--discover", metavar="SOURCE", help="Add this system's boards that Common Crawl's index has.")
@click.option(
    "--crawls", metavar="WHICH", help="With --discover: an id, dates or 'latest 3'.  [default: the newest with boards]"
)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="With --discover: stop at so many new boards.")
@click.option("--index-url", metavar="URL", help="With --discover: ask this index server instead.")
@click.option("--base-url", metavar="URL", help="With --discover: ask this data host instead.")
@click.option("--dry-run", is_flag=True, help="Print what would be added and change nothing.")
@json_option
def add(addresses: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Add employers to jobextract.toml, by the addresses of their careers pages.

    The system and board are recognised from the address, or from the page behind it. Any other site becomes a
    `careers` target. A file may be a list, a CSV or Excel table, or a browser's bookmarks.
    """
    result = current_workspace().add(*addresses, **given(options))
    verb = "would add" if options["dry_run"] else "added"
    if as_json:
        echo_json(result)
    else:
        groups = ((verb, result["added"]), ("already there", result["already"]))
        echo_table((what, entry["source"], entry["target"]) for what, entries in groups for entry in entries)
    if result["added"] and not options["dry_run"]:
        log.info("%s added to jobextract.toml. `jobextract run` fetches the ads.", f"{len(result['added']):,}")
    exit_on(result["problems"])
