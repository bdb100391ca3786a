from typing import Any

import click

from jobextract.cli.options import current_workspace, exit_on, given
from jobextract.cli.output import echo_json, echo_table, json_option

force_option = click.option("--force", is_flag=True, help="Replace the kept copy even by a much shorter one.")


@click.group()
def reference() -> None:
    """Keep sponsor registers, wage tables, exchange rates and the directory of boards.

    NAME is nl-ind, uk-sponsors, us-h1b, bls-oews, ecb or boards.
    """


@reference.command()
@click.argument("name")
@click.option("--year", "years", type=int, multiple=True, help="For us-h1b: a fiscal year.  [default: 2022 and 2023]")
@click.option("--base-url", metavar="URL", help="A mirror of the publisher's site.")
@click.option("--proxy", metavar="URL", help="Send the requests through this proxy.")
@click.option("--contact", metavar="ADDRESS", help="Your e-mail address, for the User-Agent. BLS requires it.")
@force_option
def download(name: str, **options: Any) -> None:
    """Fetch NAME from its publisher, and merge again."""
    exit_on(current_workspace().reference_download(name, **given(options))["problems"])


@reference.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--date", metavar="DATE", help="The day or year of the issue, if neither the file nor its name says.")
@force_option
def load(name: str, files: tuple[str, ...], **options: Any) -> None:
    """Take NAME from a saved page, CSV or Excel file, or one a year for us-h1b, and merge again."""
    exit_on(current_workspace().reference_load(name, *files, **given(options))["problems"])


@reference.command("list")
@json_option
def list_(as_json: bool) -> None:
    """Show what can be kept, and the date and source of what is."""
    from jobextract.reference import list_references

    references = list_references(current_workspace().store)
    if as_json:
        echo_json(references)
        return
    rows: list[tuple[object, ...]] = [("name", "holds", "entries", "dated", "saved", "source")]
    for each in references:
        kept = [(f"{c['entries']:,}", c["date"] or "unknown", c["saved_at"][:10], c["source"]) for c in each["copies"]]
        rows += [(each["name"], each["title"], *cells) for cells in kept or [("not loaded", "", "", "")]]
    echo_table(rows)
