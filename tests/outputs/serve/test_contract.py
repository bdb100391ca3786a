"""The API against its own OpenAPI description, and against its manual."""

import re
from pathlib import Path
from urllib.parse import urlencode

import pytest
from hypothesis import Phase, assume, given, settings

from jobextract.outputs.serve.replies import STATUSES
from jobextract.query.filters import FILTERS
from tests.support.programs import imported


@pytest.fixture(scope="module")
def checks():
    openapi = imported("schemathesis.specs.openapi.checks")
    server_error = imported("schemathesis.checks").not_a_server_error
    return [server_error, openapi.content_type_conformance, openapi.response_schema_conformance]


@pytest.fixture(scope="module")
def described(api):
    return imported("schemathesis").openapi.from_url(f"{api.url}/openapi.json")


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["positive", "negative"])
def test_no_request_gives_a_server_error(described, checks, mode):
    statuses = set()
    operations = [found.ok() for found in described.get_all_operations()]
    assert len(operations) == 6
    for operation in operations:

        @settings(max_examples=60, phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=imported("schemathesis").GenerationMode(mode)))
        def check(case):
            assume(len(urlencode(case.query or {}, doseq=True)) < 60_000)  # uvicorn hangs up past 64 KB
            statuses.add(case.call_and_validate(checks=checks, timeout=60).status_code)

        if operation.query or mode == "positive":  # any text is an id
            check()
    assert (200 if mode == "positive" else 400) in statuses


@pytest.mark.slow
@pytest.mark.parametrize(("path", "id"), [("/v1/jobs/{id}", "job00001"), ("/v1/companies/{id}/signals", "employer-0")])
def test_what_an_id_finds_is_as_described(described, checks, path, id):
    reply = described[path]["GET"].Case(path_parameters={"id": id}).call_and_validate(checks=checks, timeout=60)
    assert reply.status_code == 200


def test_the_manual_has_every_endpoint_parameter_and_error(api):
    manual = (Path(__file__).parents[3] / "docs" / "api.md").read_text("utf-8")
    for path, methods in api.ask("/openapi.json").json()["paths"].items():
        section = manual.partition(f"## `GET {path}`")[2].partition("\n## ")[0]
        asked = {parameter["name"] for parameter in methods["get"]["parameters"] if parameter["in"] == "query"}
        assert section and asked - FILTERS.keys() <= set(re.findall(r"`(\w+)`", section))
    assert {code: int(status) for status, code in re.findall(r"\| (\d{3}) \| `(\w+)`", manual)} == STATUSES
