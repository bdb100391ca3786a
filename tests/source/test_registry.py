import pytest

from jobextract.source import registry
from jobextract.source.catalogue import describe_sources
from jobextract.util.errors import JobextractError


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    def write(name, code):
        (tmp_path / f"{name}.py").write_text(code)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setattr(registry, "_plug_in_modules", lambda: {name: name})

    return write


@pytest.mark.parametrize("line", ["def pages(", "import no_such_library", "PAGES = int('many')"])
def test_a_plug_in_that_cannot_be_loaded_is_named_with_its_line(plug_in, line):
    plug_in("weirs", f"import re\n{line}\n")
    with pytest.raises(JobextractError, match=r"weirs\.py, line 2"):
        registry.source_class("weirs")


def test_a_source_without_a_docstring_borrows_none(plug_in):
    plug_in("sluices", "from jobextract.source import Source\nclass Sluices(Source):\n    name = 'sluices'\n")
    assert [source["summary"] for source in describe_sources({}) if source["name"] == "sluices"] == [""]
