import click

from jobextract.cli.options import current_workspace
from jobextract.cli.output import echo_json, echo_table, json_option


@click.command()
@json_option
def sources(as_json: bool) -> None:
    """List the sources; * marks those in jobextract.toml."""
    found = current_workspace().sources()
    if as_json:
        echo_json(found)
    else:
        echo_table((source["name"] + " *" * source["configured"], source["summary"]) for source in found)
