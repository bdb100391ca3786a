import click

from jobextract.cli.options import current_workspace, exit_on
from jobextract.cli.output import echo_json, echo_table, json_option

VERDICTS = {True: "ok", False: "failed", None: "not asked"}


@click.command()
@click.option("--check", is_flag=True, help="Make one request to each source in jobextract.toml, and save nothing.")
@json_option
def sources(check: bool, as_json: bool) -> None:
    """List the sources; * marks those in jobextract.toml."""
    found = current_workspace().check_sources() if check else current_workspace().sources()
    if as_json:
        echo_json(found)
    elif check:
        echo_table((source["name"], VERDICTS[source["ok"]], source["detail"]) for source in found)
    else:
        echo_table((source["name"] + " *" * source["configured"], source["summary"]) for source in found)
    exit_on(check and any(source["ok"] is False for source in found))
