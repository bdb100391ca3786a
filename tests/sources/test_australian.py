import json
from pathlib import Path

import pytest

import jobextract

CASES = ["seek/older", "seek/newer", "gumtree/offer", "careers_vic/ad", "iworkfornsw/ad", "probono/ad", "davidsonwp/ad"]


@pytest.mark.parametrize("case", CASES)
def test_a_saved_page_gets_its_sites_parser(case):
    path = Path(__file__).parent / case
    [expected] = json.loads(path.with_suffix(".expected.json").read_text())["ads"]
    [ad] = jobextract.parse(path.with_suffix(".html"), workers=1)
    columns = ("title", "company", "country", "salary_min", "salary_currency")
    assert [ad[name] for name in columns] == [expected[name] for name in columns]


def test_a_job_seekers_saved_page_is_no_ad():
    assert jobextract.parse(Path(__file__).parent / "gumtree/wanted.html", workers=1) == []


@pytest.mark.slow
def test_seeks_real_pages(shared):
    [ad] = jobextract.parse(*sorted(shared.glob("pages/html/seek.com.au--*")), workers=1)
    assert (ad["source_id"], ad["city"], ad["work_mode"]) == ("93856863", "Melbourne", "remote")
    assert (str(ad["posted_at"]), str(ad["expires_at"])) == ("2026-08-09", "2026-09-08")
