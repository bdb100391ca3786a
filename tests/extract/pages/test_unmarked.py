import gzip
import json
from html import escape

import pytest

from jobextract.extract.pages import Page, find_ads, script_object
from jobextract.source import Reply
from jobextract.util.errors import Dropped

URL = "https://mill.example/careers/4471"
BODY = """<p>Tarn Mill has ground oats beside the same river for two hundred years, and we are looking for a miller.</p>
<h2>Responsibilities</h2><ul><li>Dress the stones and set the gap for each grain</li><li>Keep the sluice clear</li></ul>
<h2>Requirements</h2><ul><li>Two years in food production of any kind</li><li>A head for heights</li></ul>"""
MENU = '<nav><a href="/">Home</a></nav><div class="cookieBanner">We store small files on your device.</div>'
SIMILAR = (
    "<h2>Similar jobs</h2><p>Location: Wick</p><p>A packer is wanted for the night shift at our northern depot.</p>"
)
JOB = {"id": 4471, "title": "Stone Miller", "description": BODY, "employmentType": "Full time", "location": "Kendal"}


def ad_of(html, url=URL):
    [ad] = find_ads(Page(Reply(url=url, body=html.encode())))
    return ad


def reason(html, url=URL):
    with pytest.raises(Dropped) as dropped:
        ad_of(html, url)
    return dropped.value.reason


def page(facts="", title="Stone Miller | Tarn Mill", heading="<h1>Stone Miller</h1>", body=BODY):
    return f"""<title>{title}</title><meta property="og:site_name" content="Tarn Mill">{MENU}
        <main>{heading}{facts}<div>{body}</div><a href="/apply">Apply now</a>{SIMILAR}</main><footer>© Tarn</footer>"""


@pytest.mark.parametrize(
    "facts",
    [
        "<p>Location: Kendal</p><p>Salary: £31,000</p>",
        "<p>Location: Kendal | Salary: £31,000</p>",
        "<p><b>Location</b>: Kendal<br><b>Salary:</b> £31,000</p>",
        "<p><span>Standort</span><span>Kendal</span> <span>Gehalt</span><span>£31,000</span></p>",
        "<dl><dt>Lieu de travail</dt><dd>Kendal</dd><dt>Salaire</dt><dd>£31,000</dd></dl>",
        "<table><tr><td>Company</td><td></td><tr><th>勤務地</th><td>Kendal</td><tr><th>給与</th><td>£31,000</td></table>",
        "<table><tr><th>Location</th><th>Pay</th><tr><td>Kendal</td><td>£31,000</td></table>",
        '<ul><li><i class="fa fa-map-marker"></i> Kendal</li><li class="jobSalary">£31,000</li></ul>',
    ],
)
def test_facts_in_their_usual_layouts(facts):
    ad = ad_of(page(facts))
    assert (ad["title"], ad["jobLocation"], ad["baseSalary"]) == ("Stone Miller", "Kendal", "£31,000")
    assert (ad["hiringOrganization"], ad["_tier"]) == ("Tarn Mill", "visible")


def test_a_sentence_after_an_empty_pay_element_is_no_pay():
    assert "baseSalary" not in ad_of(page('<div class="salary"></div><p>Fewer than 12 people have applied.</p>'))


def test_the_text_is_the_ad_alone():
    ad = ad_of(page("<p>Posted on 3 May 2026</p>"))
    assert ad["description"].startswith("<p>Tarn Mill has ground")
    assert ad["description"].endswith("<li>A head for heights</li></ul>")
    assert ad["datePosted"] == "3 May 2026"
    assert "jobLocation" not in ad


@pytest.mark.parametrize(
    ("title", "heading"),
    [
        ("Stone Miller - Tarn Mill", "<h1>Tarn Mill</h1><h1>Job details</h1><h2>Stone Miller</h2>"),
        ("Tarn Mill", '<h1>Careers</h1><div class="vacancy-title">Stone Miller</div>'),
        ("Tarn Mill", "<h1>Vacancy: Stone Miller</h1>"),
        ("Tarn Mill", "<p>Job title: Stone Miller</p>"),
    ],
)
def test_the_title_among_other_headings(title, heading):
    assert ad_of(page(title=title, heading=heading))["title"] == "Stone Miller"


def test_a_place_in_the_pages_title_is_offered():
    assert "Kendal" in ad_of(page(title="Stone Miller job in Kendal | Tarn Mill"))["_subheadings"]


def test_a_board_is_not_the_employer():
    assert "hiringOrganization" not in ad_of(page(body=BODY.replace("Tarn Mill", "Our client")))


def test_an_ad_in_a_form_with_folded_sections():
    body = BODY.replace("<ul>", '<ul class="accordion-body" style="display: none">')
    assert "A head for heights" in ad_of(f'<form class="has-menu modal-open">{page(body=body)}</form>')["description"]


def test_a_german_ad_without_labels():
    ad = ad_of(
        """<h1>Müller (m/w/d)</h1><p>Für unsere Mühle am Fluss suchen wir ab sofort Verstärkung in Vollzeit.</p>
        <h3>Ihre Aufgaben</h3><ul><li>Sie schärfen die Steine und prüfen das Korn</li></ul>
        <h3>Ihr Profil</h3><ul><li>Sie haben eine Lehre im Handwerk abgeschlossen</li></ul>
        <input type="submit" value="Jetzt bewerben">""",
        "https://muehle.example/mueller",
    )
    assert ad["title"] == "Müller (m/w/d)"


CARD = (
    "<li><h3><a href='/{0}'>Plant Operator {0}</a></h3><p>Posted: {0} May 2026</p><p>"
    + "Duties vary. " * 9
    + "</p></li>"
)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("%PDF-1.7 salary", "not_html"),
        ("<title>Just a moment...</title>", "bot_challenge"),
        (f"{MENU}<h1>Sorry</h1><p>This job is no longer available.</p>{SIMILAR}<a>Apply now</a>", "not_found"),
        (f"<h1>Mill work</h1><ul>{''.join(map(CARD.format, range(1, 9)))}</ul>", "listing"),
        (page(title="Tips", heading="<h1>How to become a miller</h1>"), "no_job_posting"),
        (page(title="Tips", heading="<h1>Miller job description template</h1>"), "no_job_posting"),
        (page(body=BODY + BODY.replace("Dress", "Lift").replace("Two", "Six")), "unreadable_page"),
        (page("<p>Location: Kendal</p>", title="", heading=""), "unreadable_page"),
    ],
    ids=lambda value: value[:14],
)
def test_pages_that_give_no_ad(html, expected):
    assert reason(html) == expected


def test_an_ordinary_page_is_dismissed_without_a_tree():
    ordinary = Page(Reply(url="https://mill.example/oats", body=b"<h1>Oats</h1><p>The benefits of porridge.</p>"))
    with pytest.raises(Dropped):
        find_ads(ordinary)
    assert "tree" not in vars(ordinary)


DATA = json.dumps({"job": JOB, "similar": [JOB | {"id": 9, "title": "Packer", "description": BODY * 2}]})
STREAM = f"a:T{len(BODY.encode()):x},{BODY}b:{json.dumps(['$', {'job': JOB | {'description': '$a'}}])}\n"
FLAT = [{"job": 1}, {key: place for place, key in enumerate(JOB, 2)}, *JOB.values()]


@pytest.mark.parametrize(
    "html",
    [
        f'<script id="__NEXT_DATA__" type="application/json">{DATA}</script>',
        f"<script>var a = {{b: f()}}; window.STATE = {DATA[:-1]}, user: undefined}};</script>",
        f"<script>start(new Model({json.dumps(JOB)}))</script>",
        f"<script>window.STATE = JSON.parse({json.dumps(DATA)})</script>",
        f'<div data-props="{escape(DATA)}"></div>',
        "".join(f"<script>self.__next_f.push([1,{json.dumps(part)}])</script>" for part in (STREAM[:99], STREAM[99:])),
        f'<script id="__NUXT_DATA__" type="application/json">{json.dumps(FLAT)}</script>',
    ],
    ids=["json", "assigned", "argument", "quoted", "attribute", "next", "nuxt"],
)
def test_embedded_json(html):
    ad = ad_of(html)
    assert (ad["_tier"], ad["title"], ad["jobLocation"], ad["description"]) == (
        "embedded",
        "Stone Miller",
        ["Kendal"],
        BODY,
    )


def test_the_data_of_a_list_or_an_article_is_no_ad():
    assert reason(f"<title>Jobs at Tarn</title><script>x = {DATA}</script>", "https://mill.example/jobs") == "listing"
    article = json.dumps({"post": {"id": 4471, "title": "Our jobs", "content": BODY, "location": "Kendal"}})
    assert reason(f"<script>x = {article}</script>") == "no_job_posting"


def test_script_object():
    reply = Reply(
        url=URL,
        body=b"""<script>if (window.D) {}; window["D"] = {a: 'undefined', b: [1,]};</script>
        <script id="E" type="application/json">{"c": 2}</script>""",
    )
    assert [script_object(reply, name) for name in "DEF"] == [{"a": "undefined", "b": [1]}, {"c": 2}, None]


@pytest.mark.parametrize(
    "html",
    [
        f"""<h2 class="topcard__title">Stone Miller</h2><a class="topcard__org-name-link">Tarn Mill</a>
        <span class="topcard__flavor topcard__flavor--bullet">Kendal</span>
        <div class="description__text">{BODY}</div>""",
        f"""<h1 class="job-details-jobs-unified-top-card__job-title">Stone Miller</h1><div id="job-details">{BODY}</div>
        <p class="jobs-unified-top-card__company-name">Tarn Mill</p><p class="jobs-unified-top-card__bullet">Kendal""",
        f"""<h1 class="jobsearch-JobInfoHeader-title"><span>Stone Miller<span> - job post</span></span></h1>
        <div data-company-name="true"><style>a{{}}</style>Tarn Mill</div><div data-testid="job-location">Kendal</div>
        <div id="jobDescriptionText">{BODY}</div>""",
    ],
    ids=["linkedin", "linkedin signed in", "indeed"],
)
def test_saved_pages_of_the_large_boards(html):
    ad = ad_of(html, "saved.html")
    assert [ad[key] for key in ("_tier", "title", "hiringOrganization", "jobLocation")] == [
        *("site", "Stone Miller", "Tarn Mill", "Kendal")
    ]


@pytest.mark.slow
def test_real_pages_give_as_many_ads_as_they_hold(shared):
    wrong, missed = [], []
    for case in map(json.loads, (shared / "pages/pages.jsonl").read_text(encoding="utf-8").splitlines()):
        body = gzip.decompress((shared / "pages" / case["file"]).read_bytes())
        try:
            count = len(find_ads(Page(Reply(url=case["url"], body=body, content_type="text/html"))))
        except Dropped:
            count = 0
        if count == 0 and case["kind"] == "plain":
            missed.append(case["file"])
        elif count != case.get("postings", 0):
            wrong.append(case["file"])
    assert wrong == []
    assert len(missed) <= 24, missed  # of 85 pages without markup; docs/accuracy.md has this figure


@pytest.mark.parametrize(
    ("panel", "below", "pay"),
    [
        ("<dl><dt>Salary</dt><dd>&pound;31,000 a year</dd></dl>", "", "£31,000 a year"),
        ("<p><b>Gehalt:</b> 3.100 € im Monat</p>", "", "3.100 € im Monat"),
        ("<p>Salary: competitive</p>", "", None),
        ("", f"{SIMILAR}<p>Salary: £24,000</p>", None),
    ],
)
def test_pay_that_is_shown_beside_complete_markup(panel, below, pay):
    marked = JOB | {"@type": "JobPosting", "hiringOrganization": "Tarn Mill", "jobLocation": "Kendal"}
    head = f'<meta charset="utf-8"><script type="application/ld+json">{json.dumps(marked)}</script>'
    ad = ad_of(f"{head}<h1>Stone Miller</h1>{panel}{BODY}{below}")
    assert (ad["_tier"], ad.get("baseSalary")) == ("json-ld", pay)
