import json

from jobextract.source.employer import EmployerSource
from jobextract.source.registry import source_class, source_names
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


def test_all_sources_read_a_page_and_an_ad_of_a_known_board(command, workspace, server, configure, monkeypatch):
    names = ["files", "greenhouse", "lever", "smartrecruiters", "usajobs"]
    monkeypatch.setattr("jobextract.pipeline.health.check.source_names", lambda: names)
    monkeypatch.delenv("USAJOBS_API_KEY", raising=False)
    configure(greenhouse="a", lever="a", smartrecruiters="a", usajobs="a")
    postings = "/v1/companies/equinox/postings"
    entries = [{"id": str(n), "name": "Cook", "releasedDate": "2026-03-01"} for n in (1, 2)]
    text = {"sections": {"jobDescription": {"text": "Cook well."}}}
    server.on(postings, {"totalFound": 900, "content": entries})
    server.on(f"{postings}/1", {"postingUrl": "https://example.com/1", "jobAd": text, "mood": "good"})
    server.on("/v0/postings/*", [{"id": "1", "text": "Cook", "hostedUrl": "https://example.com/1", "body": "Renamed"}])
    result = command("sources", "--check", "--all")
    heading, files, greenhouse, lever, smart, usajobs = (" ".join(line.split()) for line in result.stdout.splitlines())
    assert result.exit_code == 1 and heading.startswith("jobextract ") and "Python 3." in heading
    assert files == "files not asked it has no known target"
    assert greenhouse.startswith("greenhouse failed safariai: ") and "404" in greenhouse
    assert lever.startswith("lever failed") and lever.endswith("no description; no posted_at; unread fields: body")
    assert smart == (
        "smartrecruiters ok equinox: 1 ad (title 1, url 1, description 1, company 0, posted_at 1, country 0, "
        "salary_min 0); unread fields: mood"
    )
    assert usajobs.startswith("usajobs not asked it needs USAJOBS_API_KEY")
    assert [path for path in server.paths if postings in path] == [postings, f"{postings}/1"]
    assert workspace.store.names("") == ["jobextract.toml"]


def test_every_employers_system_knows_a_board():
    systems = [kind for kind in map(source_class, source_names()) if issubclass(kind, EmployerSource)]
    assert [kind.name for kind in systems if not kind.board(kind.known_target)] == []
