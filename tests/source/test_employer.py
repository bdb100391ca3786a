import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobextract.download.failures import DownloadError
from jobextract.source.employer import EmployerSource
from jobextract.source.registry import source_class, source_names

SYSTEMS = {source.name: source for source in map(source_class, source_names()) if issubclass(source, EmployerSource)}
SITE = "acme.wd5.myworkdayjobs.com/external"
SHARED_SITE = "wd3.myworkdaysite.com/recruiting/acme/external"
ORACLE_SITE = "abcd.fa.em2.oraclecloud.com/hcmUI/CandidateExperience/en/sites/CX_1"
GUID = "01234567-89ab-cdef-0123-456789abcdef"

ADDRESSES = {
    "https://job-boards.eu.greenhouse.io/Acme/jobs/41?gh_src=x": ("greenhouse", "acme"),
    "//boards.greenhouse.io/embed/job_board/js?for=acme": ("greenhouse", "acme"),
    "https://boards.greenhouse.io/embed/job_app?token=41&amp;for=acme&b=x": ("greenhouse", "acme"),
    "https://boards-api.greenhouse.io/v1/boards/acme/jobs": ("greenhouse", "acme"),
    "jobs.lever.co/Acme.io/0a1b/apply": ("lever", "Acme.io"),
    "https://jobs.eu.lever.co/acme/": ("lever", "eu/acme"),
    "https://api.lever.co/v0/postings/acme?mode=json": ("lever", "acme"),
    "https://jobs.ashbyhq.com/Acme%20Kitchens/embed?version=2": ("ashby", "acme kitchens"),
    "https://api.ashbyhq.com/posting-api/job-board/acme": ("ashby", "acme"),
    "https://Acme.wd5.myworkdayjobs.com/External": ("workday", SITE),
    "https://acme.wd5.myworkdayjobs.com/de-DE/External/job/Ely/Cook_R1": ("workday", SITE),
    "https://acme.wd5.myworkdayjobs.com/es/External?q=cook": ("workday", SITE),
    "https://acme.wd5.myworkdayjobs.com/wday/cxs/acme/External/jobs": ("workday", SITE),
    "https://acme.wd5.myworkdayjobs.com/GE/job/Ely/Cook_R1": ("workday", "acme.wd5.myworkdayjobs.com/ge"),
    "https://wd3.myworkdaysite.com/en-US/recruiting/acme/External": ("workday", SHARED_SITE),
    "https://wd3.myworkdaysite.com/wday/cxs/acme/External/jobs": ("workday", SHARED_SITE),
    "https://careers.smartrecruiters.com/Acme/kitchen": ("smartrecruiters", "acme"),
    "https://jobs.smartrecruiters.com/oneclick-ui/company/Acme/publication/1": ("smartrecruiters", "acme"),
    "https://apply.workable.com/acme/j/A1/": ("workable", "acme"),
    "https://acme.workable.com/": ("workable", "acme"),
    "https://apply.workable.com/api/v1/widget/accounts/acme": ("workable", "acme"),
    "https://acme.jobs.personio.com/job/41?language=de": ("personio", "acme"),
    "https://acme.recruitee.com/o/cook": ("recruitee", "acme"),
    "https://acme.na.teamtailor.com/jobs": ("teamtailor", "acme.na"),
    "https://acme.bamboohr.com/js/embed.js": ("bamboohr", "acme"),
    "HTTPS://ACME.BREEZY.HR/p/a1-cook": ("breezy", "acme"),
    "https://ats.rippling.com/en-GB/acme/jobs/a1": ("rippling", "acme"),
    "https://ats.rippling.com/embed/acme/jobs": ("rippling", "acme"),
    "https://ats.rippling.com/go-to/jobs": ("rippling", "go-to"),
    "https://Abcd.fa.em2.oraclecloud.com/hcmUI/CandidateExperience/de/sites/cx_1/job/41": ("oracle", ORACLE_SITE),
    "https://Acme.jobs2web.com/job/Cook/41/": ("successfactors", "acme.jobs2web.com"),
    "https://acme.eightfold.ai/careers/job/41": ("eightfold", "acme"),
    f"https://recruiting.paylocity.com/recruiting/jobs/All/{GUID}/Acme": ("paylocity", GUID),
    "https://jobs.dayforcehcm.com/fr-CA/acme/CANDIDATEPORTAL/jobs/41": ("dayforce", "acme/candidateportal"),
    "https://jobs.jobvite.com/careers/acme/job/oAAAAAA1": ("jobvite", "acme"),
    "https://acme.applytojob.com/apply/key1/Cook": ("jazzhr", "acme"),
    "https://acme.pinpointhq.com/en/postings/a1": ("pinpoint", "acme"),
    "https://join.com/companies/acme/941-cook": ("join", "acme"),
}
NO_BOARDS = [
    "https://join.com/terms",
    "https://jobs.dayforcehcm.com/en-US/acme",
    "https://recruiting.paylocity.com/Recruiting/Jobs/Details/41",
    "https://app.eightfold.ai/careers",
    "acme",
    "eu/acme",
    "https://www.example.com/careers?gh_jid=41",
    "https://www.example.com/?next=https://jobs.lever.co/acme",
    "https://acme.recruitee.com.example.com/",
    "https://boards.greenhouse.io/embed/job_app?token=41",
    "https://jobs.lever.co/robots.txt",
    "https://jobs.lever.co/",
    "https://apply.workable.com/j/A1",
    "https://www.bamboohr.com/",
    "https://app.teamtailor.com/",
    "https://acme.wd5.myworkdayjobs.com/",
    "https://acme.wd5.myworkdayjobs.com/en-US",
    "https://acme.wd5.myworkdayjobs.com/en-US/",
]


def recognised(url):
    return [(name, board) for name, system in SYSTEMS.items() if (board := system.board_at(url))]


@pytest.mark.parametrize("url", ADDRESSES)
def test_an_address_names_one_board_whose_target_is_stable(url):
    name, board = ADDRESSES[url]
    assert recognised(url) == [(name, board)]
    assert SYSTEMS[name].board(board) == board


@pytest.mark.parametrize("url", NO_BOARDS)
def test_other_addresses_name_none(url):
    assert recognised(url) == []


@pytest.mark.parametrize(
    ("name", "target", "host"),
    [
        ("lever", "EU/acme", "https://api.eu.lever.co"),
        ("personio", "Acme", "https://acme.jobs.personio.de"),
        ("teamtailor", "acme.na", "https://acme.na.teamtailor.com"),
        ("teamtailor", "https://Careers.Example.com/jobs", "https://careers.example.com"),
        ("recruitee", "jobs.example.com", "https://jobs.example.com"),
        ("workday", SHARED_SITE, "https://wd3.myworkdaysite.com"),
    ],
)
def test_each_board_is_asked_at_its_host(name, target, host):
    system = SYSTEMS[name]()
    assert system.host(system.board(target)) == host


@pytest.mark.parametrize("name", SYSTEMS)
@pytest.mark.parametrize("target", ["", "..", "a/../b", "a?b=c", "a@b", "https://"])
def test_a_target_cannot_change_the_address(name, target):
    with pytest.raises(DownloadError, match=f"no {name} board"):
        SYSTEMS[name]().host(target)


@given(st.sampled_from(list(SYSTEMS.values())), st.text("aB1.-_/% ?", max_size=12))
def test_a_boards_spelling_is_final(system, target):
    board = system.board(target)
    assert board is None or system.board(board) == board
