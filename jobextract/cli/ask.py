from typing import Any

import click

from jobextract.cli.options import current_workspace, given
from jobextract.cli.output import printable
from jobextract.cli.printing import chosen_format, format_options, json_text, print_rows


@click.command()
@click.argument("question", nargs=-1, required=True)
@format_options
@click.option("--max-rows", type=int, metavar="N", help="Rows to give at most.  [default: 200]")
@click.option("--max-seconds", type=float, metavar="N", help="Stop the query after this time.  [default: 20]")
@click.option("--base-url", metavar="URL", help="The OpenAI-compatible endpoint.")
@click.option("--model", metavar="NAME", help="The model to ask.")
def ask(question: tuple[str, ...], form: str | None, as_csv: bool, as_json: bool, **options: Any) -> None:
    """Have a language model write the SQL for a question, and show the answer with that SQL.

    \b
    jobextract ask "which Dutch sponsors hire juniors?"
    """
    form = chosen_format(form, as_csv, as_json)
    answer = current_workspace().ask(" ".join(question), **given(options))
    if form == "json":
        click.echo(json_text(answer))
        return
    click.echo(printable(answer["sql"]) + "\n", err=form == "csv")
    print_rows(answer["columns"], answer["rows"], form)
