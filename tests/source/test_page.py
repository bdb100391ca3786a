import json

import pytest

from jobextract.source import Extracted, Fields, Posting, Reply, registry
from jobextract.source.page import PageSource, _routes, script_object, site_sources, source_for
from jobextract.util.errors import JobextractError, Skip


class AnySite(PageSource):
    name = "any"
    any_site = True


class Orchard(PageSource):
    name = "orchard"
    url_patterns = ("*.orchard.example/job/*",)
    country_hint = "NZ"
    ignored_fields = ("views",)

    def extract(self, reply):
        job = script_object(reply, "JOB")
        if job and job.get("wanted"):
            raise Skip("job_seeker")
        return [job] if job else []

    def normalise(self, ad):
        return Posting(title=ad.get("role"), source_id=ad.get("id"), url=ad.fetched_from)


@pytest.fixture(autouse=True)
def _sources(monkeypatch):
    def load(name):
        if name == "broken":
            raise JobextractError("cannot be loaded")
        return Orchard

    monkeypatch.setattr(registry, "source_names", lambda: ["broken", "orchard"])
    monkeypatch.setattr(registry, "source_class", load)
    caches = (site_sources, _routes)
    [cached.cache_clear() for cached in caches]
    yield
    [cached.cache_clear() for cached in caches]


def postings(html, url):
    source = AnySite()
    found = []
    for item in source.extract(Reply(url=url, body=html.encode())):
        if isinstance(item, dict):
            ad = Fields(Extracted(fields=item, fetched_from=url))
            item = source.normalise(ad)
            assert list(ad.unread()) == []
        found.append(item)
    return found


def markup(title="Picker", canonical=None, **more):
    ad = {"@context": "https://schema.org", "@type": "JobPosting", "title": title, "description": "Pick fruit."}
    link = f'<link href="{canonical}" rel="canonical">' if canonical else ""
    return f'{link}<script type="application/ld+json">{json.dumps(ad | {"identifier": "1"} | more)}</script>'


JOB = '<script>JOB = {id: 3, role: "Pruner", views: 9}</script>'
ADDRESS = "https://www.orchard.example/job/3"


@pytest.mark.parametrize(
    ("head", "url"),
    [
        ("", ADDRESS),
        (f'<link rel="canonical" href="{ADDRESS}">', "saved.html"),
        (f'<meta property="og:url" content="{ADDRESS}">', "saved.html"),
        (f"<!-- saved from url=(0033){ADDRESS} -->", "saved.html"),
    ],
)
def test_a_known_sites_page_goes_to_its_source(head, url):
    [posting] = postings(head + JOB, url)
    assert (posting.title, posting.url, posting.identity, posting.country_hint) == (
        "Pruner",
        ADDRESS,
        "orchard:3",
        "NZ",
    )
    assert list(AnySite().delegates()) == [Orchard]


@pytest.mark.parametrize("url", ["https://notorchard.example/job/3", "https://x.example/a.orchard.example/job/3"])
def test_other_sites_are_not_routed(url):
    assert source_for(url) is None


def test_the_tiers_read_what_the_sites_source_cannot_but_its_verdict_stands():
    assert postings(markup(), ADDRESS)[0].tier == "json-ld"
    assert postings("<script>JOB = {wanted: true}</script>" + markup(), ADDRESS)[0].reason == "job_seeker"


def identity(html, url):
    return postings(html, url)[0].identity


def test_an_ad_keeps_its_id_at_its_canonical_address():
    own = "https://a.example/jobs/17"
    assert (
        identity(markup(), own)
        == identity(markup("Senior Picker", own), "https://a.example/go?to=17")
        == identity(markup(canonical=own), "saved.html")
        == identity(markup(), "http://www.a.example/jobs/17/?utm_source=x")
    )


@pytest.mark.parametrize(
    "canonical", [None, "https://a.example/", "https://a.example/en/jobs/", "https://a.example/grow"]
)
def test_different_ads_never_share_an_id(canonical):
    html = markup(canonical=canonical)
    urls = [
        "https://a.example/jobs/17",
        "https://b.example/jobs/17",
        *(f"https://a.example/grow?gh_jid={n}" for n in "12"),
    ]
    saved = [identity(markup(title, canonical), "saved.html") for title in ("Picker", "Packer")]
    assert len({*(identity(html, url) for url in urls), *saved}) == 6


def test_ads_on_one_page_have_an_id_each():
    html = markup(jobLocation="Napier") + markup(jobLocation="Nelson") + markup("Packer")
    assert len({posting.identity for posting in postings(html, "https://a.example/jobs/17")}) == 3
