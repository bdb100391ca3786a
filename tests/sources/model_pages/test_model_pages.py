import pytest

from jobextract.query.views import records
from tests.support.model import completion, model_for, sent

PAGE = """<html><head><title>Pipewell</title><script type="application/ld+json">{"@type": "JobPosting", "tit</script>
</head><body><p>Pipewell wants two more hands. Ring 020 7946 0123.</p>
<p>Organ tuner, Leeds, £31,000 a year</p><p>You will join us to tune organs in cold churches all over the county.</p>
<p>Bellows maker, York</p><p>You will join us to cut and glue leather for the bellows of old instruments.</p>
</body></html>"""
FIRST = {"first_words": "You will join us", "company": "Pipewell", "salary": "£31,000 a year"}
ADS = [
    FIRST | {"title": "Organ tuner", "last_words": "over the county", "location": "Leeds"},
    FIRST | {"title": "Bellows maker", "last_words": "old instruments", "location": "Paris"},
    FIRST | {"title": "Astronaut", "last_words": "old instruments"},
]


@pytest.mark.slow
def test_a_page_that_was_set_aside_becomes_the_ads_that_it_bears_out(workspace, tmp_path):
    (tmp_path / "page.html").write_text(PAGE, encoding="utf-8")
    workspace.run("files", tmp_path / "page.html", workers=1, fetched_at="2026-03-31")
    assert [record["reason"] for record in workspace.set_aside()] == ["unreadable_page"]
    with model_for(workspace) as model:
        model.says(completion({"ads": ADS}), completion({"skills": []}))
        assert workspace.enrich()["calls"] == 0
        report = workspace.enrich(pages=True)
        assert (report["pages"]["answered"], report["ads"]["answered"], report["problems"]) == (1, 2, [])
        assert "7946" not in sent(model.requests[0])["text"]
        assert workspace.enrich(pages=True)["calls"] == 0

    workspace.store.remove("cache")
    workspace.merge()
    maker, tuner = records(workspace.load().order("title"))
    assert (tuner["source"], tuner["city"], tuner["salary_min"]) == ("model_pages", "Leeds", 31000)
    assert (maker["company"], maker["city"], maker["salary_min"]) == ("Pipewell", None, None)
    assert maker["description"] == "You will join us to cut and glue leather for the bellows of old instruments."
    assert str(maker["fetched_at"]).startswith("2026-03-31")
    assert "read_by_model" in maker["flags"]
    methods = {entry["field"]: entry["method"] for entry in tuner["evidence"]}
    assert {methods[field] for field in ("title", "company", "description", "city", "salary_min")} == {"model"}
    assert "structured" not in methods.values()
    assert "title_not_in_page" in [record["reason"] for record in workspace.set_aside()]


@pytest.mark.slow
def test_a_models_value_never_replaces_a_sources(workspace, tmp_path, ads_file):
    text = "You will join us to tune organs in cold churches all over the county."
    stated = {"title": "Organ tuner", "company": "Pipewell", "location": "Leeds", "description": text}
    (tmp_path / "page.html").write_text(PAGE, encoding="utf-8")
    workspace.run("files", tmp_path / "page.html", workers=1)
    with model_for(workspace) as model:
        model.says(completion({"ads": ADS[:1]}), completion({"skills": []}))
        workspace.enrich(pages=True)
    workspace.run("files", ads_file([stated | {"salary": "£29,000 a year"}]))
    [job] = records(workspace.load())
    assert (job["sources"], job["salary_min"]) == (["files", "model_pages"], 29000)
