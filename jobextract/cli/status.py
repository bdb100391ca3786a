from typing import Any

import click

from jobextract.cli.options import current_workspace, exit_on
from jobextract.cli.output import echo, echo_json, echo_table, json_option
from jobextract.util.progress import log
from jobextract.util.wording import counted, file_size

KEY_COLUMNS = ("description", "company", "country", "city", "posted_at", "salary_currency")
MOST_FIELDS = 12
MOST_RUNS = 5
MOST_ERRORS = 10


@click.command()
@click.option("--set-aside", is_flag=True, help="List the records that could not be read. `show ID --raw` prints one.")
@click.option("--verify", is_flag=True, help="Read all raw data, and name the files that are not as they were saved.")
@json_option
def status(set_aside: bool, verify: bool, as_json: bool) -> None:
    """Show the workspace's record counts and health."""
    workspace = current_workspace()
    if verify:
        _verify(workspace.verify(), as_json)
        return
    found: Any = list(workspace.set_aside()) if set_aside else workspace.status()
    if as_json:
        echo_json(found)
    elif set_aside and not found:
        log.info("No record was set aside.")
    elif set_aside:
        echo_table(([r["id"], r["reason"], f"{r['fetched_from']} {r['detail']}"] for r in found), widest=200)
    else:
        echo(f"Workspace {found['workspace']}")
        for name, source in found["sources"].items():
            echo(f"\n{name}")
            echo_table(_source_lines(source), "  ")
        echo("\ntables")
        echo_table(_table_lines(found["tables"]), "  ")
        if found["runs"]:
            echo("\nruns")
            echo_table(_run_lines(found["runs"]), "  ")


def _verify(problems: list[str], as_json: bool) -> None:
    if as_json:
        echo_json(problems)
    else:
        for line in problems or ["All raw data is as it was saved."]:
            echo(line)
    exit_on(problems)


def _source_lines(source: dict[str, Any]) -> list[tuple[str, object]]:
    from jobextract.util.accounts import Accounts

    saved = f", last on {source['last_download']:%Y-%m-%d %H:%M} UTC" if source["last_download"] else ""
    size = file_size(source["raw_bytes"])
    lines: list[tuple[str, object]] = [("raw", f"{counted(source['raw_files'], 'file')}, {size}{saved}")]
    for stage in ("extract", "normalise"):
        counts = dict(source[stage])
        lines.append((stage, Accounts(records=counts.pop("in"), **counts)))
    if examples := source["possible_ads"]:
        count = source["extract"]["set_aside"]["possible_ad"]
        lines.append(("possible ads", f"{count:,} refused, such as {', '.join(examples)}; see `status --set-aside`"))
    if source["pending_shards"]:
        lines.append(("pending", "some raw data is still to be read; run `jobextract merge`"))
    if source["fill"]:
        lines.append(("filled", ", ".join(f"{name} {source['fill'].get(name, 0):.0%}" for name in KEY_COLUMNS)))
    for miss in source["missed_floors"]:
        shares = f"{miss['filled']:.0%} of the ads have it, and at least {miss['floor']:.0%} should"
        lines.append(("too often empty", f"{miss['column']}: {shares}"))
    if source["unread_fields"]:
        lines.append(("unread fields", _counts(source["unread_fields"])))
    return lines + [("problem", problem) for problem in source["problems"]]


def _table_lines(tables: dict[str, Any] | None) -> list[tuple[str, object]]:
    if tables is None:
        return [("none yet", "`jobextract merge` makes them")]
    lines: list[tuple[str, object]] = [(name, counted(count, "row")) for name, count in tables["rows"].items()]
    if tables["titles_without_role"]:
        lines.append(("without a role", _counts(tables["titles_without_role"])))
    if not tables["up_to_date"]:
        lines.append(("out of date", "`jobextract merge` rebuilds them"))
    return lines


def _run_lines(runs: list[dict[str, Any]]) -> list[tuple[str, object]]:
    """Return a line for each recent run, newest first. Only the newest has its errors."""
    lines: list[tuple[str, object]] = [
        (f"{run['started_at'][:16].replace('T', ' ')} UTC", run["digest"]) for run in runs[:MOST_RUNS]
    ]
    errors = [(f"  {name}", error) for name, source in runs[0]["sources"].items() for error in source["errors"]]
    more = [("", f"and {len(errors) - MOST_ERRORS:,} more; --json has all")] if len(errors) > MOST_ERRORS else []
    return [lines[0], *errors[:MOST_ERRORS], *more, *lines[1:]]


def _counts(counts: dict[str, int]) -> str:
    more = f", and {len(counts) - MOST_FIELDS} more" if len(counts) > MOST_FIELDS else ""
    return ", ".join(f"{name} ({count:,})" for name, count in list(counts.items())[:MOST_FIELDS]) + more
