import pytest

from jobextract.download.failures import WrongShape
from jobextract.download.probe import probe
from jobextract.source.registry import source_class


def source(name, server):
    kind = source_class(name)
    return kind(kind.settings_type(base_url=server.url, delay=0))


def test_a_probe_ends_with_the_first_reply(server):
    server.on("/v1/companies/acme/postings", {"totalFound": 900, "content": [{"id": "1"}, {"id": "2"}]})
    assert probe(source("smartrecruiters", server), "jobs.smartrecruiters.com/Acme") == 2
    assert len(server.requests) == 1


def test_a_probe_fails_as_the_download_would(server):
    server.on("/*", "<p>Back soon</p>")
    with pytest.raises(WrongShape):
        probe(source("lever", server), "acme")


def test_files_have_no_service():
    assert probe(source_class("files")(), "ads.csv") is None
