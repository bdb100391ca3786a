import grimp
import pytest

from jobextract.library import JOINS
from jobextract.pipeline.cache_keys import STAGE_CODE, core_key

# Where each stage's work begins. A source's own code has a key of its own, but not the core that it calls.
ENTRIES = {
    "extract": ["jobextract.extract", "jobextract.formats"],
    "normalise": ["jobextract.normalise", "jobextract.source", "sources"],
    "derive": ["jobextract.pipeline.stages"],
    "merge": ["jobextract.merge", *(join.__name__ for join in JOINS.values())],
}
# These change no shard: a download's result is raw data, and the keys name shards without filling them.
WITHOUT_EFFECT = ["jobextract.download", "jobextract.pipeline.cache_keys"]


def within(module, packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


@pytest.fixture(scope="module")
def graph():
    graph = grimp.build_graph("jobextract", "sources", cache_dir=None)
    for module in [module for module in graph.modules if within(module, WITHOUT_EFFECT)]:
        graph.remove_module(module)
    return graph


@pytest.mark.parametrize("stage", ENTRIES)
def test_a_stages_key_covers_every_module_that_it_imports(graph, stage):
    stages = list(STAGE_CODE)[: list(STAGE_CODE).index(stage) + 1]  # a key includes those before it
    hashed = [
        f"jobextract.{path.removesuffix('.py').replace('/', '.')}" for each in stages for path in STAGE_CODE[each]
    ]
    entries = {module for module in graph.modules if within(module, ENTRIES[stage])}
    imported = entries.union(*map(graph.find_upstream_modules, entries))
    assert "jobextract.util.errors" in imported
    assert sorted(module for module in imported if not within(module, [*hashed, "sources"])) == []


def test_a_code_path_that_does_not_exist_is_an_error(monkeypatch):
    monkeypatch.setitem(STAGE_CODE, "moved", ("derive", "no_such_folder"))
    with pytest.raises(FileNotFoundError, match="no_such_folder"):
        core_key("moved")
