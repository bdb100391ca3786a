"""The manual's examples run, its commands and links exist, and its generated pages are current."""

import doctest
import inspect
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import click
import pytest

from docs import generate
from jobextract import Workspace
from jobextract.cli import main
from jobextract.derive import find_role, find_skills
from jobextract.llm.settings import ModelSettings
from jobextract.pipeline.config import Config
from jobextract.schema import keywords
from jobextract.source import NetworkSettings
from jobextract.source.registry import source_class

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.stem)


def command_lines(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    for words in (shlex.split(line, comments=True) for line in lines if line.startswith("jobextract ")):
        yield words[1 : next((i for i, word in enumerate(words) if word in ("|", ">", "&&", "||")), None)]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    Workspace(folder / "data").run("sample")
    return folder / "data"


@pytest.fixture
def beside_the_sample(sample, tmp_path, monkeypatch):
    shutil.copytree(sample, tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JOBEXTRACT_WORKSPACE", raising=False)


@pytest.mark.parametrize("name", generate.PAGES)
def test_generated_page_is_current(name):
    def words(text):  # click's versions wrap lines differently
        return text.split()

    assert words((ROOT / "docs" / name).read_text("utf-8")) == words(generate.PAGES[name]()), "run docs/generate.py"


@pages_with("pycon")
def test_python_examples(page, beside_the_sample):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted and not result.failed


@pages_with("sh")
def test_shell_examples_are_real_commands(page):
    for args in command_lines(page):
        command, context = main, None
        while True:
            context = command.make_context("jobextract", [arg for arg in args if arg != "--help"] or ["-q"], context)
            rest = click.Command.parse_args(command, click.Context(command), args) if "--help" not in args else []
            if not isinstance(command, click.Group) or not rest:
                break
            _, command, args = command.resolve_command(context, rest)
            if not args:
                break


@pages_with("toml")
def test_settings_examples_are_valid(page, workspace):
    for block in blocks(page, "toml"):
        if "sources" in tomllib.loads(block):
            workspace.store.write("jobextract.toml", block.encode())
            config = Config(workspace.store)
            assert [config.source(name) for name in config.sources]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_pages_that_the_code_names_exist():
    files = [
        file for top in ("jobextract", "sources") for kind in ("*.py", "*.toml") for file in (ROOT / top).rglob(kind)
    ]
    named = {page for file in files for page in re.findall(r"(?<![\w/])docs/[\w/-]+\.md", file.read_text("utf-8"))}
    assert named and [page for page in named if not (ROOT / page).exists()] == []


def test_vocabulary_examples_work(tmp_path):
    page = ROOT / "docs" / "roles.md"
    for block in blocks(page, "text") + blocks(page, "toml"):
        (tmp_path / block.partition("\n")[0].removeprefix("# vocabulary/")).write_text(block, "utf-8")
    skills = find_skills("You know sailmaking and Perl.", vocabulary_folder=str(tmp_path))
    assert [found.value for found in skills] == ["Sail repair"]
    assert find_role("Apiarist", vocabulary_folder=str(tmp_path)).value == "beekeeping"


def test_public_functions_have_docstrings_and_typed_keywords():
    open_ended = {"Workspace.run", "Workspace.plan", "Workspace.download"}  # each source has its own settings
    for functions in generate.public_functions().values():
        for name, function in functions.items():
            assert function.__doc__, name
            for parameter in inspect.signature(function).parameters.values():
                if parameter.kind is parameter.VAR_KEYWORD and name not in open_ended:
                    assert re.search("Keywords|Filters", str(parameter.annotation)), name


@pytest.mark.parametrize(
    ("typed", "settings", "others"),
    [
        (keywords.FileKeywords, source_class("files").settings_type, {"targets"}),
        (keywords.NetworkKeywords, NetworkSettings, {"targets"}),
        (keywords.CrawlKeywords, source_class("commoncrawl").settings_type, {"targets", "limit"}),
        (keywords.ModelKeywords, ModelSettings, {"nightly", "filters"}),
    ],
)
def test_typed_keywords_are_the_settings(typed, settings, others):
    assert set(typed.__annotations__) == set(settings.__struct_fields__) - others
