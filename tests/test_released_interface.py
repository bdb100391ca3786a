"""Programs that follow the manual of release 0.1.0 keep working."""

from importlib import import_module

import pytest

# Every import path that its manual, notebooks and `new-source` templates show.
DOCUMENTED = {
    "jobextract": "Workspace load parse",
    "jobextract.analysis": "CHARTS Market Pay Share",
    "jobextract.derive": "find_optional_skills find_role find_skills",
    "jobextract.download.paging": "by_cursor by_link by_number by_offset",
    "jobextract.normalise": (
        "clean_title employment_types find_salary parse_date parse_location parse_locations parse_salary work_mode"
    ),
    "jobextract.reference": "role_wages",
    "jobextract.source": "Fields Http Pages Posting Skip Source",
    "jobextract.source.api": "ApiSource DetailSource",
    "jobextract.source.board": "BoardSource",
    "jobextract.source.employer": "EmployerSource",
    "jobextract.source.page": "PageSource script_object",
    "jobextract.source.parts": "address_in pay_in pay_range sections",
    "jobextract.sources.commoncrawl": "CommonCrawlSource",
    "jobextract.testing": "pytest_collect_file",
}


@pytest.mark.parametrize("path", DOCUMENTED)
def test_a_documented_import_still_works(path):
    module = import_module(path)
    assert [name for name in DOCUMENTED[path].split() if not hasattr(module, name)] == []
