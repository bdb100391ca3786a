from typing import Any

import click

from jobextract.cli.options import current_workspace, filter_options, given
from jobextract.util.errors import UsageError
from jobextract.util.progress import log
from jobextract.util.wording import counted

ACTIONS = {"added": "added", "changed": "changed", "seen": "only seen again", "removed": "removed"}


@click.command()
@click.argument("urls", nargs=-1, metavar="[URL]")  # click would print a surplus argument, password and all
@click.option("--schema", metavar="NAME", help="Where the tables go.  [default: the role's own, usually public]")
@filter_options
@click.option("--columns", multiple=True, metavar="NAMES", help="Only these columns of jobs, and id: title,company.")
@click.option("--light", is_flag=True, help="Leave out the description, evidence and other long text.")
@click.option(
    "--replace",
    is_flag=True,
    help="Go on even if that overwrites history which the workspace lacks, or the filters leave no job.",
)
def publish(urls: tuple[str, ...], **options: Any) -> None:
    """Keep tables in PostgreSQL current, for a job board or a BI tool.

    URL is postgresql://user@host/database. Without one, $JOBEXTRACT_DATABASE_URL is used.
    """
    if len(urls) > 1:
        raise UsageError(f"publish takes one address, and got {len(urls)} arguments. Put quotes round any with spaces.")
    for table, counts in current_workspace().publish("".join(urls), **given(options)).items():
        changes = ", ".join(f"{counts[action]:,} {words}" for action, words in ACTIONS.items() if counts.get(action))
        log.info("%s: %s; %s", table, counted(counts["rows"], "row"), changes or "no change")
