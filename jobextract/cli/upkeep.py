"""Defines the commands that take things out of a workspace."""

import click

from jobextract.cli.options import current_workspace, exit_on
from jobextract.cli.output import echo, echo_json, echo_table, json_option
from jobextract.util.progress import log
from jobextract.util.wording import counted, file_size


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "--company", "companies", multiple=True, metavar="NAME", help="Every job of this employer, now and later."
)
@click.option("--erase", is_flag=True, help="Also erase the ads from the raw data, the cache and model answers.")
@click.option("--yes", "-y", is_flag=True, help="Erase without asking.")
@click.option("--undo", is_flag=True, help="Put these jobs or employers back.")
@click.option("--list", "only_list", is_flag=True, help="List what was removed.")
@json_option
def remove(
    ids: tuple[str, ...], companies: tuple[str, ...], erase: bool, yes: bool, undo: bool, only_list: bool, as_json: bool
) -> None:
    """Take jobs or employers out of the tables for good.

    ID is the id or address of a job or of one of its postings. The job stays out although its board still lists it.
    Run `export`, `site` or `publish` afterwards to bring their copies up to date.
    """
    if erase + undo + only_list > 1 or only_list == bool(ids or companies):
        raise click.UsageError("Give IDs or --company, with --erase or --undo if you wish; or give --list alone.")
    workspace = current_workspace()
    if only_list:
        found = workspace.removals()
        lines = ([f"{e['at']:%Y-%m-%d}", e["kind"], e["name"], "erased" if e["erased"] else "removed"] for e in found)
        echo_json(found) if as_json else echo_table(lines)
        if not found:
            log.info("Nothing was removed.")
        return
    if erase and not yes:
        echo("\n".join(workspace.remove(*ids, company=companies, dry_run=True)["removed"]), err=True)
        click.confirm("Erase these from the raw data? It cannot be undone (--yes skips this)", abort=True, err=True)
    if undo:
        done = workspace.restore(*ids, company=companies)
    else:
        done = workspace.remove(*ids, company=companies, erase=erase)
    verb = "Restored" if undo else "Erased" if erase else "Removed"
    if as_json:
        echo_json(done)
    else:
        echo("\n".join(f"{verb} {line}" for line in done["restored" if undo else "removed"]))
    exit_on(done["problems"])


@click.command()
@click.option("--older-than", required=True, metavar="AGE", help="Leave younger replies as they are: 90d, 12w.")
@json_option
def compact(older_than: str, as_json: bool) -> None:
    """Drop old raw replies that later ones have superseded.

    The tables stay the same. Every ad's first and latest version stay, and so do your own files.
    """
    done = current_workspace().compact(older_than)
    if as_json:
        echo_json(done)
    else:
        echo(f"Compacted {counted(done['replies'], 'raw record')}, which freed {file_size(done['bytes'])}.")
    exit_on(done["problems"])
