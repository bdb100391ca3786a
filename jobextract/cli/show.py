import sys

import click

from jobextract.cli.options import current_workspace
from jobextract.cli.output import echo, echo_json, echo_table, json_option, printable

SHOWN_APART = ("description", "description_html", "evidence", "postings", "posting_ids", "locations")


@click.command()
@click.argument("id")
@click.option("--raw", is_flag=True, help="Print the saved page, reply or row: `show ID --raw > page.html`.")
@json_option
def show(id: str, raw: bool, as_json: bool) -> None:
    """Show one job, with its evidence and why its postings were merged.

    ID is the id or the address of the job or of any of its postings.
    """
    from jobextract.formats.csv_writer import flat

    workspace = current_workspace()
    if raw:
        reply, output = workspace.raw(id), sys.stdout.buffer
        output.write(printable(reply.text()).encode() if output.isatty() else reply.body)
        return
    job = workspace.show(id)
    if as_json:
        echo_json(job)
        return
    cells = {name: flat(value) for name, value in job.items() if name not in SHOWN_APART}
    echo_table((name, value) for name, value in cells.items() if value is not None)
    echo("\nEvidence")
    notes = ((e, f" ({e['note']})" if e["note"] else "") for e in job["evidence"])
    echo_table(((e["field"], e["value"], e["method"], f'"{e["text"]}"{note}') for e, note in notes), "  ")
    echo("\nPostings")
    for posting in job["postings"]:
        echo(
            f"  {posting['id']}  {posting['source']}  {posting['status']}  {posting['url'] or posting['fetched_from']}"
        )
        echo(f"    {posting['merge_reason'] or 'the first imported'}")
    if job["description"]:
        echo(f"\n{job['description']}")
