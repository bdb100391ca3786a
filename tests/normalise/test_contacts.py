import json
import re

import pytest

from jobextract import parse
from jobextract.extract.addresses import address_without_contacts
from jobextract.extract.sightings import sightings
from jobextract.normalise import remove_contacts
from jobextract.source import Reply
from tests.support.board import Board
from tests.support.steps import cases

CONTACTS = """
612 345 678 | 600-100-200 | 333 1234567
jobs@example.com | first.o'last+ads@mail.example.co.uk
mailto:jobs@example.com | jobs(at)example.com | JOBS@EXAMPLE.COM
jobs [at] example [dot] com | jobs @ example.com | jobs＠example.jp | https://wa.me/15550100123
+44 20 7946 0123 | +49 (0) 30 23125-100 | (+34) 910 000 123 | +31(0)20-1234567 | 0049 30 23125100 | +1 (202) 555-0142
(202) 555-0142 | 202-555-0142 | 202.555.0142 | 1-800-555-0142
020 7946 0123 | 07700900123 | (02) 5550 1234 | 1300 975 707
030/23125-100 | 06-12345678 | 01 99 00 12 34 | 01.99.00.12.34 | 070-174 06 05 | 03-1234-5678 | ０３－１２３４－５６７８
(11) 91234-5678 | 0912.345.678 | 0812-3456-7890 | +48 600 100 200
anna at corp dot com | anna dot berg at corp dot co dot uk | ANNA AT CORP DOT COM
anna@corp dot com | anna [at] corp dot org
anna.berg at corp.com | anna AT corp.com | anna_at_corp_dot_com | anna at corp punkt de
anna <at> corp.com | anna@corp .com
https://nl.linkedin.com/in/anna-berg-1a2b/ | linkedin.com/in/annaberg | www.xing.com/profile/Anna_Berg | t.me/annaberg
https://calendly.com/anna-berg/15min?month=2026-01 | https://anna.youcanbook.me/x
https://example.com/go?to=anna%40corp.com
"""
KEPT = """
Cambridge, MA 02139-4307 | Stellen-Nr. 0123-4567-89 | Annonce n° 0123456789 | 612 345 678 €
£31,000 - £35,000 | 45.000 - 55.000 € | 10 000 000 - 15 000 000
3200 - 4100 | + 10.000.000 | 4 250 - 5 750 zł | 25000-30000
01.02.2026 | 01.02.2026 - 03.04.2026 | 2026-02-01 09:30 | 01/02/2026
2024-2026 | 08.00 - 16.30 | 0800-1630 | 03/2025 - 09/2026
Job ID: 0123456789 | Ref. 202-555-0142 | REQ-0012345678 | 3901234567
KvK 01234567 | ISO 9001-2015 | 0.123456789 | 52.3702157
https://example.com/job/0123456789 | 01234567-89ab-4cde-8123-456789abcdef | Cook @ Example.com | follow @example.jobs
we reach 1 250 500 users | contact us by 01.02.2026 | call centre, 2500 - 3000 | 04109 Leipzig
join our team at corp.com | learn more at corp dot com | born at the dot com peak
Node.js at Corp.com | email us at corp.com
https://www.linkedin.com/company/corp | https://calendly.com/careers | local.com/jobs
https://t.me/corpjobs/512 | team.me/x
Contact Centre Manager | please contact Human Resources | customer contact Microsoft Dynamics
please contact Tarn Mill Ltd
"""


@pytest.mark.parametrize("contact", cases(CONTACTS))
def test_contacts_go(contact):
    assert remove_contacts(f"Questions? {contact}. Thanks") == "Questions? [removed]. Thanks"


@pytest.mark.parametrize("words", cases(KEPT))
def test_pay_dates_and_ids_stay(words):
    assert remove_contacts(f"Note {words} here") == f"Note {words} here"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Teléfono: 910 000 123", "Teléfono: [removed]"),
        ("tel. 600 100 200, 600 100 201", "tel. [removed], [removed]"),
        ("Call the depot on 5550 1234", "Call the depot on [removed]"),
        ("Zalo 0912345678 - 0987654321", "Zalo [removed] - [removed]"),
        ("020 7946 0123 / 020 7946 0124", "[removed] / [removed]"),
        (
            "Call 44556677 to hear about the early shift at the depot. Once more: 44556677. Order 9944556677.",
            "Call [removed] to hear about the early shift at the depot. Once more: [removed]. Order 9944556677.",
        ),
        ("(ring 020 7946 0123)", "(ring [removed])"),
        ("jobs@example.comWe offer", "[removed]We offer"),
        ("応募はjobs@example.comまで", "応募は[removed]まで"),
        ("Email: anna at corp.com", "Email: [removed]"),
        ("contact Anna Berg on 020 7946 0123", "contact [removed] on [removed]"),
        ("call Anna on 020 7946 0123. Anna knows", "call [removed] on [removed]. [removed] knows"),
        ("Please contact our recruiter Anna van der Berg.", "Please contact our recruiter [removed]."),
        ("Questions? Łucja O'Berg, Talent Partner (a@corp.com)", "Questions? [removed], Talent Partner ([removed])"),
        ("Ansprechpartnerin: Frau Dr. Berg-Öst", "Ansprechpartnerin: Frau Dr. [removed]"),
        ("Erster Ansprechpartner\nEigenständige Planung", "Erster Ansprechpartner\nEigenständige Planung"),
        ("call Anna at Tarn Mill on 020 7946 0123", "call [removed] at Tarn Mill on [removed]"),
        ("contact Customer Support on 020 7946 0123", "contact Customer Support on [removed]"),
    ],
)
def test_in_context(text, left):
    assert remove_contacts(text) == left


@pytest.mark.parametrize(
    ("address", "left"),
    [
        ("https://anna:secret@example.com/job?id=7", "https://example.com/job?id=7"),
        ("https://example.com/job?to=anna@corp.com", "https://example.com/job"),
        ("https://example.com/job?id=7&next=%2F%3Fto%3Danna%2540corp.com#top", "https://example.com/job?id=7#top"),
        ("https://example.com/job?phone=%2B442079460123&id=7", "https://example.com/job?id=7"),
        ("/home/anna@corp.com/ads.csv", "/home/[removed]/ads.csv"),
        ("https://example.com/logo@2x.png", None),
        ("https://example.com/@corp.jobs/7?id=02079460123", None),
    ],
)
def test_addresses(address, left):
    assert address_without_contacts(address) == (left or address)


def page(tmp_path, **stated):
    ad = {"@type": "JobPosting", "title": "Baker", "hiringOrganization": "Tarn Mill", **stated}
    (tmp_path / "ad.html").write_text(f'<script type="application/ld+json">{json.dumps(ad)}</script>', "utf-8")
    [row] = parse(tmp_path / "ad.html", workers=1)
    return row


def test_html_keeps_its_markup_and_its_public_links(tmp_path):
    links = ["https://calendly.com/anna/15", "https://example.com/?a=1&amp;to=anna@corp.com&amp;b=2"]
    text = "<ul><li>Contact <b>Anna Berg</b> on 020 7946 0123</li></ul>" + "".join(
        f'<a href="{x}">Go</a>' for x in links
    )
    html = page(tmp_path, description=text)["description_html"].replace(' rel="nofollow noopener noreferrer"', "")
    assert html == (
        "<ul><li>Contact <b>[removed]</b> on [removed]</li></ul>"
        '<a>Go</a><a href="https://example.com/?a=1&amp;b=2">Go</a>'
    )


@pytest.mark.parametrize(
    ("html", "left"),
    [
        ("<dl><dt><b>Tel.</b></dt><dd>5550&nbsp;1234</dd></dl>", "<dl><dt><b>Tel.</b></dt><dd>[removed]</dd></dl>"),
        ("<ul><li>Ring <b>020</b> 7946 0123</li></ul>", "<p>- Ring [removed]</p>"),
        ("<p>Call 5551234567. <b>Order 55512345679999</b></p>", "<p>Call [removed]. <b>Order 55512345679999</b></p>"),
        (
            "<p>Contact <b>Anna</b> Roth, tel. 5551234567. Order 55512345679999</p>",
            "<p>Contact [removed], tel. [removed]. Order 55512345679999</p>",
        ),
        ("<p>Write to anna ( AT ) corp.com.</p>", "<p>Write to [removed].</p>"),
    ],
)
def test_html_loses_the_contacts_of_its_text_and_its_markup_only_if_that_splits_one(tmp_path, html, left):
    assert page(tmp_path, description=html)["description_html"] == left


def test_parts_of_an_address_are_cleaned(tmp_path):
    place = {"addressLocality": "Leeds, tel. 020/7946/0123", "postalCode": "LS1 4AP", "addressCountry": "GB"}
    row = page(tmp_path, description="Bake bread.", jobLocation={"address": place})
    assert row["country"] == "GB"
    assert "7946" not in repr(row)


@pytest.mark.parametrize(
    ("pay", "left"),
    [
        ("0491 570 156", "[removed]"),
        ("612 345 678", "612 345 678"),
        ("Txt Jo La'Berg 0491 570 156", "Txt [removed] [removed]"),
    ],
)
def test_a_number_in_the_pay_field(ads_file, pay, left):
    [row] = parse(ads_file([{"title": "Baker", "salary": pay}]), workers=1)
    assert row["salary_raw"] == left


def test_no_column_of_any_table_holds_a_contact(workspace, ads_file):
    contact = " - contact Anna Berg on 020 7946 0123, anna@corp.com or linkedin.com/in/annaberg"
    stated = {
        "title": "Baker",
        "company": "Tarn Mill",
        "location": "Leeds, UK",
        "salary": "£31,000 a year",
        "job_type": "Full time",
        "work_mode": "Hybrid",
        "date_posted": "2026-03-01",
        "deadline": "2026-04-01",
        "seniority": "Senior",
        "experience": "3 years",
        "education": "Bachelor",
        "skills": "Excel",
        "industry": "Food",
        "remarks": "Early start",
        "description": "Your tasks:\n- Bake the bread each morning\n- Order the flour",
    }
    url = "https://example.com/job?id=7&to=anna@corp.com"
    links = {
        "url": url,
        "apply_url": "https://calendly.com/annaberg",
        "company_url": "https://anna@corp.com/?tel=02079460123",
    }
    workspace.run("files", ads_file([{name: text + contact for name, text in stated.items()} | links]), workers=1)
    for table in ("jobs", "postings", "companies"):
        [row] = workspace.load(table).to_arrow_table().to_pylist()
        assert [name for name, cell in row.items() if re.search("anna|berg|7946", repr(cell), re.I)] == []
    [kept] = workspace.load().select("id, url, city, salary_min").fetchall()
    assert kept == ("a97faca55391881b", "https://example.com/job?id=7", "Leeds", 31_000)  # the id of release 0.1.0


def test_a_page_that_is_gone_is_matched_by_its_cleaned_address():
    reply = Reply(url="https://example.com/job?id=7&to=anna@corp.com", body=b"", status=404, role="ad")
    [gone] = sightings(Board(), reply, listed=[], holds_ad=False, raw_file=None)
    assert gone.url == "https://example.com/job?id=7"
