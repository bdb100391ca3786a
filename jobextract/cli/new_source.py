import shlex

import click


@click.command("new-source")
@click.argument("name")
@click.option("--api", is_flag=True, help="For a JSON API, not for a site's pages in Common Crawl.")
@click.option("--folder", default=".", metavar="FOLDER", help="Where to write it.  [default: here]")
def new_source(name: str, api: bool, folder: str) -> None:
    """Write a new source with a passing test.

    In a checkout of jobextract it goes to sources/NAME, anywhere else to a plug-in package of your own.
    """
    from jobextract.source import scaffold

    files = scaffold.new_source(name, folder, api=api)
    click.echo("\n".join(map(str, files)))
    install = [f"pip install -e {shlex.quote(str(path.parent))} pytest" for path in files if path.suffix == ".toml"]
    steps = [*install, f"pytest {shlex.quote(str(files[-1].parent))}"]
    click.echo("Next, with docs/adding-a-source.md:" + "".join(f"\n  {step}" for step in steps), err=True)
