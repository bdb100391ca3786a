from typing import Any

import click

from jobextract.cli.options import current_workspace, filter_options, given
from jobextract.util.progress import log
from jobextract.util.wording import counted


@click.command()
@click.argument("file")
@click.option("--table", default="jobs", show_default=True, help="jobs, postings, companies, changes or skills.")
@filter_options
@click.option("--columns", multiple=True, metavar="NAMES", help="Only these columns: title,company,city.")
@click.option("--light", is_flag=True, help="Leave out the description, evidence and other long text.")
def export(file: str, table: str, **filters: Any) -> None:
    """Write a table as .csv, .jsonl, .parquet or .xlsx."""
    count = current_workspace().export(file, table, **given(filters))
    log.info("%s: %s of %s", file, counted(count, "row"), table)
