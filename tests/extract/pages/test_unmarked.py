import gzip
import json
import subprocess
import sys
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jobextract.extract.pages import Page, find_ads, script_object
from jobextract.extract.pages.facts import NAMED
from jobextract.extract.pages.words import has_stem, pattern
from jobextract.source import Reply
from jobextract.util.errors import Dropped
from tests.support.job_page import BODY, JOB, MARKED, MENU, SIMILAR, page

URL = "https://mill.example/careers/4471"


def ad_of(html, url=URL):
    [ad] = find_ads(Page(Reply(url=url, body=html.encode())))
    return ad


def reason(html, url=URL):
    with pytest.raises(Dropped) as dropped:
        ad_of(html, url)
    return dropped.value.reason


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
        ("Tarn Mill", "<h1>Careers - Stone Miller</h1>"),
        ("Tarn Mill", "<h1>Do your best work with us</h1><h2>Job Posting Details</h2><h3>Stone Miller</h3>"),
    ],
)
def test_the_title_among_other_headings(title, heading):
    assert ad_of(page(title=title, heading=heading))["title"] == "Stone Miller"


def test_a_place_in_the_pages_title_is_offered():
    assert "Kendal" in ad_of(page(title="Stone Miller job in Kendal | Tarn Mill"))["_places"]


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
        (page(body=BODY + BODY.replace("Dress", "Lift").replace("Two", "Six")), "unreadable_page"),
        (page(title="", heading=""), "possible_ad"),
        (page("<p>Location: Kendal | Pay: £31,000 | Job type: Casual</p>", title="", heading=""), "unreadable_page"),
        (
            f"<h1>Our river</h1><p>{'The water turns the wheel that the monks built in the valley. ' * 9}",
            "no_job_posting",
        ),
    ],
    ids=lambda value: value[:14],
)
def test_pages_that_give_no_ad(html, expected):
    assert reason(html) == expected


@pytest.mark.parametrize("heading", ["How to become a miller", "Miller job description template"])
def test_advice_in_an_ads_words_is_no_ad(heading):
    assert reason(page(title=heading, heading=f"<h1>{heading}</h1>")) in ("no_job_posting", "possible_ad")


def bare(head="", below="", body=None, title="Stone Miller"):
    """Make an ad whose text does not name the employer."""
    return f"{head}<h1>{title}</h1>{body or BODY.replace('Tarn Mill', 'The family')}{below}"


@pytest.mark.parametrize(
    ("html", "name"),
    [
        (bare("<title>Stone Miller | Tarn Mill</title>"), "Tarn Mill"),
        (bare('<meta property="og:site_name" content="Tarn Mill">'), "Tarn Mill"),
        (bare('<img alt="Tarn Mill logo">'), "Tarn Mill"),
        (bare(below="<footer>© 2026 Tarn Mill Ltd. All rights reserved.</footer>"), "Tarn Mill Ltd"),
        (bare(body=BODY), "Tarn Mill"),
        (bare("<title>Stone Miller | Tarn Mill</title>", "<footer><a>Post a job</a></footer>"), None),
        (bare("<title>Stone Miller at Oatley Foods | Tarn Mill</title>", "<a>Post a job</a>"), "Oatley Foods"),
        (bare(below="<footer>© 2026 Workday, Inc.</footer>"), None),
    ],
    ids=["title", "site name", "logo", "footer", "text", "board", "on a board", "system"],
)
def test_the_employer_without_a_label(html, name):
    assert ad_of(html, "https://www.tarnmill.example/careers/4471").get("hiringOrganization") == name


def test_a_pay_grade_is_no_amount():
    assert "baseSalary" not in ad_of(page("<p>Salary: L29 - L35</p>"))


def test_the_application_form_is_no_part_of_the_text():
    form = "<form><p>Tell us in some words why you would like to work at the mill.</p><input type=file></form>"
    assert "Tell us" not in ad_of(page(body=BODY + form))["description"]


def test_a_saved_page_that_starts_with_its_headers():
    ad = ad_of("HTTP/1.1 200 OK\r\nServer: mill\r\nX-Long: " + "a " * 600 + f"\r\n\r\n{bare()}", "saved.html")
    assert ad["title"] == "Stone Miller"


def test_a_page_with_several_whole_ads():
    other = BODY.replace("Dress the stones and set the gap for each grain", "Deliver flour to the shops of the valley")
    html = f"<h1>Work with us</h1><h2>Stone Miller</h2>{BODY}<h2>Delivery Driver</h2>{other}".replace("h2>Re", "h3>Re")
    ads = find_ads(Page(Reply(url="https://mill.example/jobs", body=html.encode())))
    assert [(ad["title"], "flour" in ad["description"]) for ad in ads] == [
        ("Stone Miller", False),
        ("Delivery Driver", True),
    ]


@pytest.mark.parametrize("head", ["", f'<script type="application/ld+json">{MARKED}</script>'], ids=["plain", "marked"])
@pytest.mark.parametrize(
    ("notice", "closes"),
    [
        ("<p>This role is closed.</p>", True),
        ("<b>No longer accepting applications</b>", True),
        ("<span>JOB EXPIRED</span>", True),
        ("<p>Diese Stelle ist leider bereits besetzt.</p>", True),
        ("<p>Cette offre n'est plus disponible</p>", True),
        ("<p>Cette offre a expir&eacute;</p>", True),
        ("<p>This job is <b>no longer available</b>.</p>", True),
        ("<p>Deze vacature is vervuld.</p>", True),
        ("<p>Вакансия в архиве</p>", True),
        ("<p>この求人の掲載は終了しました</p>", True),
        ("<p hidden>This role is closed.</p>", False),
        ("<p>We read letters until the position is filled.</p>", False),
        ("<p>Tell us if this job is no longer available.</p>", False),
        ("<p>The position is filled on a fixed term.</p>", False),
        ("<p><b>Closed</b> 30 May 2031</p>", False),
    ],
)
def test_a_notice_that_the_job_is_closed(head, notice, closes):
    assert ("_closed" in ad_of(f"<meta charset=utf-8>{head}{page(notice)}")) == closes


def test_another_jobs_notice_does_not_count():
    assert "_closed" not in ad_of(page().replace("Location: Wick", "This job has expired"))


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
    assert len(missed) <= 3, missed  # of 85 pages without markup; docs/accuracy.md has this figure


@pytest.mark.parametrize(
    ("panel", "below", "pay"),
    [
        ("<dl><dt>Salary</dt><dd>&pound;31,000 a year</dd></dl>", "", "£31,000 a year"),
        ("<p><b>Gehalt:</b> 3.100 € im Monat</p>", "", "3.100 € im Monat"),
        ("<p>Salary: competitive</p>", "", None),
        ("<span>$23.18/Hr - $34.78/Hr</span>", "", "$23.18/Hr - $34.78/Hr"),
        ("", f"{SIMILAR}<p>Salary: £24,000</p>", None),
    ],
)
def test_pay_that_is_shown_beside_complete_markup(panel, below, pay):
    marked = JOB | {"@type": "JobPosting", "hiringOrganization": "Tarn Mill", "jobLocation": "Kendal"}
    head = f'<meta charset="utf-8"><script type="application/ld+json">{json.dumps(marked)}</script>'
    ad = ad_of(f"{head}<h1>Stone Miller</h1>{panel}{BODY}{below}")
    assert (ad["_tier"], ad.get("baseSalary")) == ("json-ld", pay)


def test_initials_give_way_to_the_name_in_the_pages_title():
    html = bare("<title>Stone Miller | Tarn Mill Group</title>", body=BODY.replace("Tarn Mill", "TMG"))
    assert ad_of(html, "https://tmg.example/careers/4471")["hiringOrganization"] == "Tarn Mill Group"


def test_an_ads_sections_in_a_footer_are_read():
    footer = (
        "<footer><h2>Your tasks</h2><p>You also oil the gears of the wheel, and sweep the loft each evening.</footer>"
    )
    assert "oil the gears" in ad_of(bare(below=footer))["description"]


def test_short_entries_that_each_link_to_their_ad_are_a_list():
    entry = "<h3>Open role</h3><p>We are looking for a {0} to join our team at the mill.<p><a href=/{0}>Read more</a>"
    entries = "".join(
        entry.format(job) for job in ("miller of oats and rye", "driver for our two vans", "night packer")
    )
    assert reason(f"<h1>Stone Miller</h1>{entries}") == "listing"


LINKS = "".join(f'<li><a href="/jobs/{4000 + number}">Packer</a>' for number in range(12))


@pytest.mark.parametrize(
    ("title", "url"),
    [("212 packer jobs", "https://board.example/packer"), ("Packer", "https://board.example/jobs/search?q=packer")],
)
def test_a_list_is_dismissed_without_a_tree(title, url):
    listing = Page(Reply(url=url, body=f"<title>{title}</title>{LINKS}".encode()))
    with pytest.raises(Dropped) as dropped:
        find_ads(listing)
    assert (dropped.value.reason, "tree" in vars(listing)) == ("listing", False)


def test_an_ad_among_links_to_others_is_read_whatever_its_address():
    assert ad_of(f"{page()}<nav>{LINKS}</nav>", "https://mill.example/jobs/")["title"] == "Stone Miller"


@pytest.mark.parametrize(
    "before",
    ["<svg/>", "<svg><svg></svg></svg>", "<SCRIPT>a = '<svg><style>'</SCRIPT>", "<style-guide>", "<!-- <script> -->"],
)
def test_cutting_out_scripts_and_drawings_spares_the_ad(before):
    assert "A head for heights" in ad_of(f"{before}{bare()}<script></script><style></style><svg></svg>")["description"]


def test_a_bare_name_is_the_employers_only_under_a_heading_about_it():
    contact, company = "<h2>Contact</h2><p>Name: Ada Stone</p>", "<h2>About the company</h2><p>Name: Oatley Foods</p>"
    assert ad_of(bare(below=contact + company))["hiringOrganization"] == "Oatley Foods"


def test_about_us_names_no_employer():
    assert "hiringOrganization" not in ad_of(bare(below="<h2>About Us</h2><p>Join Us, and you will stay with us.</p>"))


def test_a_japanese_address_is_taken_over_a_tag_before_it():
    assert ad_of(page("<h3>勤務地</h3><p>転勤なし</p><p>長野県松本市1-2</p>"))["jobLocation"] == "長野県松本市1-2"


def test_an_ad_in_a_panel_that_opens_on_a_click():
    below = f"<p>{'Our mill has stood by the river for three hundred years. ' * 9}</p>"
    assert "heights" in ad_of(bare(body=f'<div style="display:none">{BODY}</div>{below}'))["description"]


def test_an_ad_without_sections_at_an_address_that_names_no_job():
    text = "We are looking for someone with two years of experience to run our machines and keep them in good order. "
    assert (
        ad_of(f"<h1>Machine Operator</h1><p>{text * 3}</p>", "https://mill.example/n/4471")["title"]
        == "Machine Operator"
    )


@pytest.mark.parametrize(
    ("sentence", "offered"),
    [
        ("Come and join us in Kendal.", True),
        ("Role is based in Kendal.", True),
        ("Wir suchen Sie für unseren Hauptstandort Kendal.", True),
        ("Wir suchen Sie für den Klinikstandort Kendal.", True),
        ("Verstärken Sie unser IT-Team in Kendal.", True),
        ("Verstärken Sie unser Vertriebsteam in Kendal.", True),
        ("Du arbetar på vårt regionkontor i Kendal.", True),
        ("We sell to the whole world, with a focus in Kendal.", False),
    ],
)
def test_a_place_follows_a_cue_or_a_compound_that_ends_in_one(sentence, offered):
    assert ("Kendal" in ad_of(bare(body=f"<p>{sentence}</p>{BODY}")).get("_places", [])) == offered


def test_characters_of_no_width_do_not_hide_a_fact():
    ad = ad_of(page("<p>\u200b</p><p><b>\ufeff</b><b>Location:</b><i>\u200b</i> Kendal</p>"))
    assert ad["jobLocation"] == "Kendal"


def test_the_employer_is_taken_off_the_title():
    ad = ad_of(page("<p>Company: Tarn (Mill)</p>", heading="<h1>Stone Miller at Tarn (Mill)</h1>"))
    assert (ad["title"], ad["hiringOrganization"]) == ("Stone Miller", "Tarn (Mill)")


@pytest.mark.slow
def test_a_page_that_never_closes_its_tags_does_not_overflow_the_stack(tmp_path):
    (path := tmp_path / "ad.html").write_text(bare(below="<x-y>" * 400_000 + "The end"), "utf-8")
    code = "import sys, jobextract; print(jobextract.parse(sys.argv[1], columns='title', workers=1))"
    done = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=True)
    assert "Stone Miller" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("name", "stems"), [("title", "title_stems"), *((name, "fact_stems") for name in NAMED)])
@settings(deadline=None)
@given(data=st.data())
def test_the_stems_cover_the_patterns_that_they_guard(name, stems, data):
    assert has_stem(stems, data.draw(st.from_regex(pattern(name), fullmatch=True)))
