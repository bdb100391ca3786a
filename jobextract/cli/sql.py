import sys

import click

from jobextract.cli.options import current_workspace
from jobextract.cli.printing import chosen_format, format_options, print_rows


@click.command()
@click.argument("query")
@format_options
def sql(query: str, form: str | None, as_csv: bool, as_json: bool) -> None:
    """Run a DuckDB query over jobs, postings, companies, changes and skills. With - it is read from standard input.

    \b
    jobextract sql "SELECT country, count(*) AS jobs FROM jobs GROUP BY ALL ORDER BY jobs DESC"
    """
    from jobextract.query.sql import plain, query_errors
    from jobextract.query.views import records

    form = chosen_format(form, as_csv, as_json)
    if query == "-":
        query = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    with query_errors():
        rows = plain(current_workspace().sql(query))
        print_rows(rows.columns, records(rows), form)
