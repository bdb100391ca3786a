from typing import Any

import click

from jobextract.cli.options import current_workspace, exit_on, filter_options, given
from jobextract.cli.output import echo, echo_json, echo_table, json_option

STOPPED = {
    "limit": "Stopped at the limit. Run again to go on.",
    "max_cost": "Stopped, since the next call could pass the cost cap. Run again to go on.",
}


@click.command()
@filter_options
@click.option("--pages", is_flag=True, default=None, help="Also read the pages that were set aside as unreadable.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Ask about at most so many texts.")
@click.option("--max-cost", type=float, metavar="AMOUNT", help="Spend at most this, in the prices' currency.")
@click.option("--dry-run", is_flag=True, help="Estimate calls, tokens and cost, and send nothing.")
@click.option("--retry", is_flag=True, help="Also ask about texts that have failed three times.")
@click.option("--base-url", metavar="URL", help="The OpenAI-compatible endpoint.")
@click.option("--model", metavar="NAME", help="The model to ask.")
@click.option("--concurrency", type=int, metavar="N", help="Calls at a time.  [default: 4]")
@json_option
def enrich(as_json: bool, **options: Any) -> None:
    """Have a language model fill what the rules left empty, quoting the ad for each claim.

    The model is set up under [enrich] in jobextract.toml; these options win over it.
    """
    report = current_workspace().enrich(**given(options))
    (echo_json if as_json else _print)(report)
    exit_on(report["problems"])


def _print(report: Any) -> None:
    for kind, label in (("pages", "pages"), ("ads", "jobs")):
        if counts := dict(report.get(kind, {})):
            chosen = counts.pop("chosen")
            parts = " + ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items() if count)
            echo(f"{chosen:,} {label}" + (f" = {parts}" if parts else ""))
    tokens = f"{report['input_tokens']:,} tokens in and {report['output_tokens']:,} out"
    unpriced = "no prices are set under [enrich]" if report["cost"] is None else None
    if report.get("dry_run"):
        cost = unpriced or f"cost about {report['cost']:.4f}, at most {report['highest_cost']:.4f}"
        echo(f"Would make {report['calls']:,} calls, about {tokens}; {cost}.")
        return
    cost = unpriced or f"cost {report['cost']:.4f}"
    echo(
        f"{report['calls']:,} calls to {report['model']}, {sum(report['failed'].values()):,} failed; {tokens}; {cost}."
    )
    rows = []
    for field in dict.fromkeys([*report["verified"], *report["dropped"]]):
        dropped = report["dropped"].get(field, {})
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
        rows.append((field, report["verified"].get(field, 0), sum(dropped.values()), reasons))
    if rows:
        echo_table([("claims", "verified", "dropped", "why"), *rows], indent="  ")
    if report["stopped"] in STOPPED:
        echo(STOPPED[report["stopped"]])
