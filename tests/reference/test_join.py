import subprocess
import sys

import pytest

from jobextract.util.errors import JobextractError
from tests.support.ads import ad, prose, rows

pytestmark = pytest.mark.slow

REGISTERS = {
    "nl-ind": "Organisation,KVK number\nZorvanta B.V.,01234567\nQuillex Recruitment B.V.,22334455\n",
    "uk-sponsors": "Organisation Name,Town/City,County,Type & Rating,Route\n"
    "Zorvanta UK Ltd,Leeds,,Worker (A rating),Skilled Worker\nZorvanta UK Ltd,Leeds,,Worker (B rating),Scale-up\n",
    "us-h1b": "Fiscal Year,Employer,Initial Approvals,Initial Denials,Continuing Approvals\n"
    "2023,ZORVANTA INC,2,9,1\n2023,ZORVANTA INC,0,0,4\n2023,,1,0,0\n",
}


@pytest.fixture
def jobs(workspace, ads_file, tmp_path):
    def run(*ads, registers=REGISTERS):
        for name in registers:
            (tmp_path / "2026-07-01.csv").write_text(REGISTERS[name])
            workspace.reference_load(name, tmp_path / "2026-07-01.csv")
        usual = {"company": "Zorvanta", "location": "Utrecht, NL"}
        ads = [
            ad(n, **{"title": f"Planner {n}", "description": prose(n), **usual, **each}) for n, each in enumerate(ads)
        ]
        workspace.run("files", ads_file(ads))
        return sorted(rows(workspace), key=lambda job: job["title"])

    return run


def notes(job):
    return [each["note"] for each in job["evidence"] if each["field"] == "sponsor_matches"]


def test_a_job_meets_the_register_of_its_country_or_all_if_it_has_none(jobs, workspace):
    places = ["Utrecht, NL", "Leeds, UK", "Austin, TX", "Berlin, Germany", None, "Berlin, Germany; Leeds, UK"]
    found = jobs(*({"location": place} for place in places))
    registers = [[match["register"] for match in job["sponsor_matches"]] for job in found]
    nl, uk, us = REGISTERS
    assert registers == [[nl], [uk], [us], [], [nl, us], [uk]]
    assert found[0]["sponsor_matches"] == [
        {"register": nl, "name": "Zorvanta B.V.", "number": "01234567", "method": "name"}
    ]
    assert notes(found[1]) == ["uk-sponsors of 2026-07-01: licensed for Skilled Worker, Scale-up (B rating)"]
    assert notes(found[2]) == ["us-h1b: past petitions, not a licence; 7 approved in 2023"]
    assert sum(bool(posting["sponsor_matches"]) for posting in rows(workspace, "postings")) == 5


def test_without_a_country_only_an_equal_name_matches(jobs):
    ads = [{"company": name, "location": place} for name in ("Zorvanta", "Zorvanta | Boats") for place in ("NL", None)]
    methods = [[match["method"] for match in job["sponsor_matches"]] for job in jobs(*ads, registers=["nl-ind"])]
    assert methods == [["name"], ["name"], ["brand"], []]


def test_a_refusal_keeps_the_match_but_leaves_the_filter(jobs, workspace):
    refusal = {"description": prose(9) + " We cannot offer visa sponsorship for this role."}
    found = jobs({}, refusal, {"company": "Unlisted Cycles"})
    assert [bool(job["sponsor_matches"]) for job in found] == [True, True, False]
    assert [job["title"] for job in rows(workspace, sponsor=True)] == ["Planner 0"]


def test_an_agency_with_a_match_is_flagged(jobs):
    found = jobs({"company": "Quillex Recruitment"}, {"company": "Unlisted Recruitment"}, {})
    assert ["sponsor_is_agency" in job["flags"] for job in found] == [True, False, False]
    assert {"agency", "sponsor_is_agency"} <= {each["value"] for each in found[0]["evidence"]}


def test_a_load_merges_again_and_adds_to_the_evidence(jobs, workspace, tmp_path):
    before = jobs({}, {"company": "Unlisted Cycles"}, registers=[])
    (tmp_path / "ind.csv").write_text(REGISTERS["nl-ind"])
    workspace.reference_load("nl-ind", tmp_path / "ind.csv")
    after = sorted(rows(workspace), key=lambda job: job["title"])
    assert after[0]["evidence"][:-1] == before[0]["evidence"]
    assert notes(after[0]) == ["nl-ind of unknown date: recognised sponsor"]
    assert after[1] == before[1]


def test_the_users_alias(jobs, workspace):
    assert jobs({"company": "Plonko"})[0]["sponsor_matches"] == []
    workspace.store.write("corrections.toml", b'employers = [["Plonko", "Plonko Boats"], ["plonko boats", "Zorvanta"]]')
    workspace.merge()
    assert [(each["number"], each["method"]) for each in rows(workspace)[0]["sponsor_matches"]] == [
        ("01234567", "alias")
    ]


def test_a_damaged_index_is_rebuilt_and_a_damaged_register_is_named(jobs, workspace, tmp_path):
    jobs({})
    folder = tmp_path / "workspace"

    def merge_with_damaged(*patterns):
        for path in (path for pattern in patterns for path in folder.glob(pattern)):
            path.write_bytes(path.read_bytes()[:-9])
        (folder / "corrections.toml").write_text(f"# {patterns}")
        workspace.merge()

    merge_with_damaged("cache/reference/*/*")
    assert rows(workspace)[0]["sponsor_matches"]
    with pytest.raises(JobextractError, match=r"is missing or damaged\. Run `jobextract reference download nl-ind`"):
        merge_with_damaged("cache/reference/*/*", "reference/nl-ind/*.csv")


def test_the_labelled_dutch_names(shared):
    command = [sys.executable, shared / "tools/score.py", "sponsors", "--at-least", "88", "--precision", "98"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
