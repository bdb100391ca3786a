import pytest

from jobextract.normalise import canonical_url

SITE = "https://example.com"


@pytest.mark.parametrize(
    ("url", "canonical"),
    [
        ("HTTPS://Example.com:443", f"{SITE}/"),
        (f"{SITE}/Job?utm_source=a&amp;gh_jid=7&gclid=1#top", f"{SITE}/Job?gh_jid=7"),
        (f"{SITE}/j?ref=A12&id=3", f"{SITE}/j?id=3&ref=A12"),
        (f"{SITE}/j;jsessionid=AB12?id=3", f"{SITE}/j?id=3"),
        (f"{SITE}/#/jobs/12?utm_medium=a", f"{SITE}/#/jobs/12"),
        (f"{SITE}/careers#job-4711", f"{SITE}/careers#job-4711"),
        (f"{SITE}/köln %c3%bc%7E", f"{SITE}/k%C3%B6ln%20%C3%BC~"),
        ("https://user:secret@example.com:8443/a", f"{SITE}:8443/a"),
        ("https://nl.indeed.com/viewjob?jk=ab12&from=serp&vjs=3", "https://nl.indeed.com/viewjob?jk=ab12"),
        ("www.example.com/a", "https://www.example.com/a"),
        ("//example.com/a", f"{SITE}/a"),
        ("/jobs/1", None),
        ("javascript:alert(1)", None),
        ("mailto:jobs@example.com", None),
        ("http://[broken", None),
    ],
)
def test_canonical(url, canonical):
    assert canonical_url(url) == canonical
    assert canonical_url(canonical) == canonical


def test_relative_to_an_address_but_not_to_a_file():
    assert canonical_url("view.php?id=1", f"{SITE}/jobs/") == f"{SITE}/jobs/view.php?id=1"
    assert canonical_url("view.php?id=1", "ads/table.csv") is None
    assert canonical_url("N/A", SITE) is canonical_url("javascript:go()", SITE) is None
