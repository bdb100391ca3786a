import json

from tests.support.crawl import CRAWL, LocalCrawl
from tests.support.server import Answer


def test_one_request_a_source_and_nothing_saved(command, workspace, server, configure):
    server.on("/v0/postings/a", [{"id": "1", "text": "Cook"}])
    server.on("/v1/companies/a/postings", {"totalFound": 900, "content": [{"id": "1"}, {"id": "2"}]})
    with LocalCrawl({}) as crawl:
        more = f"[sources.commoncrawl]\ntargets = ['example.com/*']\nindex_url = '{crawl.index.url}'\n"
        configure(f"{more}base_url = '{crawl.data.url}'\n[sources.sample]", lever="ab", smartrecruiters="ab")
        result = command("sources", "--check")
    assert [" ".join(line.split()) for line in result.stdout.splitlines()] == [
        "lever ok a answers, with 1 ad on its first page",
        "smartrecruiters ok a answers, with 2 ads on its first page",
        f"commoncrawl ok answers; the latest crawl is {CRAWL}",
        "sample not asked it makes no requests of its own",
    ]
    assert (result.exit_code, len(server.requests), len(crawl.index.requests)) == (0, 2, 1)
    assert workspace.store.names("") == ["jobextract.toml"]


def test_a_site_is_asked_for_its_rules_and_one_page(workspace, server):
    server.on("/jobs", '<a href="/jobs/1-cook">Cook</a>')
    workspace.store.write("jobextract.toml", f"[sources.careers]\ndelay = 0\ntargets = ['{server.url}/jobs']".encode())
    assert [source["ok"] for source in workspace.check_sources()] == [True]
    assert server.paths == ["/robots.txt", "/jobs"]


def test_each_failure_is_named(command, workspace, server, configure, monkeypatch):
    monkeypatch.setenv("ADZUNA_APP_ID", "id-of-the-app")
    monkeypatch.setenv("ADZUNA_APP_KEY", "key-of-the-app")
    monkeypatch.delenv("USAJOBS_API_KEY", raising=False)
    server.on("/*", Answer("down", 503))
    server.on("/v1/boards/a/jobs", "<p>Back soon</p>")
    configure("[sources.levr]", greenhouse="a", adzuna=["de:cook"], usajobs=["cook"])
    result = command("sources", "--check", "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == 1 and not any(source["ok"] for source in found)
    for source, cause in zip(found, ["wrong shape", "503", "needs USAJOBS", "Did you mean lever?"], strict=True):
        assert cause in source["detail"]
    assert "of-the-app" not in result.output and workspace.store.exists("quota/adzuna.json")


def test_a_check_keeps_to_the_quota(workspace, server, configure):
    server.on("/api/v2/remote-jobs", {"jobs": []})
    configure(jobicy=["all"])
    [first], [second] = workspace.check_sources(), workspace.check_sources()
    assert (first["ok"], second["ok"], len(server.requests)) == (True, None, 1)
    assert "quota" in second["detail"]
