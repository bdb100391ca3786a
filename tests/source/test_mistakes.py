"""What the author of a source is told about the usual mistakes."""

import json
import logging

import pytest

from jobextract.source import Posting, Reply, registry
from jobextract.source.api import ApiSource, DetailSource
from jobextract.testing import failures
from tests.support.ads import rows
from tests.support.server import Server

PAGE = {"count": 1, "results": [{"id": 7, "role": "Lock Keeper", "org": {"name": "Canal Trust"}}]}


class Canal(ApiSource):
    """An invented API."""

    name = "canal"
    entries_at = "results"

    def pages(self, http, target):
        return [http.get(self.base_url)]


@pytest.fixture
def run(workspace, monkeypatch):
    """Run the source with some of its members replaced."""
    monkeypatch.setitem(registry._plug_in_modules(), "canal", __name__)
    with Server() as server:
        server.on("/", PAGE)

        def run(**members):
            for name, member in members.items():
                monkeypatch.setattr(Canal, name, member)
            return workspace.run("canal", "all", base_url=server.url, delay=0, workers=1)

        yield run
    registry.source_class.cache_clear()


def test_a_wrong_place_of_the_list_names_the_setting_and_the_keys(run, tmp_path):
    cause = "no list of ads at jobs (`entries_at`); its keys are: count, results"
    [problem] = run(entries_at="jobs").problems
    assert cause in problem
    (tmp_path / "page.json").write_text(json.dumps(PAGE))
    case = tmp_path / "page.expected.json"
    case.write_text(json.dumps({"source": "canal", "role": "listing", "listed": [7], "ads": []}))
    assert [cause in failure for failure in failures(case)] == [True, True]


def test_a_missing_field_names_those_that_the_ad_has(run, workspace):
    run(normalise=lambda self, ad: Posting(title=ad.require("title")))
    [record] = workspace.set_aside()
    assert (record["reason"], record["detail"]) == ("missing_title", "its fields are: id, role, org")


def test_an_exception_names_its_line_in_the_source(run, workspace):
    def faulty(self, *_):
        return json.loads("")

    where = f", in {__file__}, line {faulty.__code__.co_firstlineno + 1}"
    run(normalise=faulty)
    [record] = workspace.set_aside()
    assert record["detail"].startswith("JSONDecodeError: ") and record["detail"].endswith(where)
    assert where in run(pages=faulty).problems[0]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("company", {"name": "Leeds"}),
        ("apply_url", ["Leeds"]),
        ("salary", {"note": "Leeds"}),
        ("location", [{"name": "Leeds"}]),
        ("skills", {"name": "Leeds"}),
    ],
)
def test_an_object_in_place_of_text_is_left_out_and_told(run, workspace, caplog, field, value):
    caplog.set_level(logging.INFO, "jobextract")
    run(normalise=lambda self, ad: Posting(title=ad.get("role"), **{field: value}))
    [job] = rows(workspace)
    assert job["title"] == "Lock Keeper" and "Leeds" not in str(job)
    assert f"`{field}` was left empty" in caplog.text


def test_a_missing_method_and_a_missing_source_id_are_named(run, workspace, caplog):
    caplog.set_level(logging.INFO, "jobextract")
    run()
    assert [record["detail"] for record in workspace.set_aside()] == [
        "NotImplementedError: the source needs the method `normalise`"
    ]
    workspace.store.remove("cache")
    run(lists_all=True, normalise=lambda self, ad: Posting(title=ad.get("role")))
    assert "`normalise` gives no `source_id`" in caplog.text


def test_a_detail_without_its_field_names_the_setting():
    with pytest.raises(ValueError, match=r"no id \(`detail_field`\); its keys are: ref"):
        DetailSource().detail(Reply(url="https://canal.example/7", body=b'{"ref": 7}'))
