"""Boards whose host name stops resolving, under a resolver that knows only loopback."""

import socket
from math import inf

import pytest

from jobextract.download import targets
from jobextract.download.address_guard import Guard
from jobextract.pipeline.health.digest import digest

pytestmark = pytest.mark.slow


@pytest.fixture
def errors(monkeypatch):
    """The error with which each name fails to resolve. Any other name is 127.0.0.1."""
    errors, resolve = {}, socket.getaddrinfo

    def look_up(host, *more, **options):
        if host in errors:
            raise socket.gaierror(errors[host], "No such name")
        return resolve("127.0.0.1", *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(Guard, "name_found_at", -inf)
    monkeypatch.setattr(targets, "PARALLEL_TARGETS", 1)
    return errors


def site(world, board):
    """Follow a careers site under a name of its own."""
    employer = world.add("careers", board, 2)
    world.followed[board] = world.followed[board].replace("127.0.0.1", f"{board}.test")
    world.address = lambda employer, number: f"/{employer.board}/jobs/role-{number}"
    return employer


def outcomes(world, nights, days=1):
    """Return how each night ends. Each is a new process, which has found no name yet."""
    found = []
    for _ in range(nights):
        Guard.name_found_at = -inf
        found.append(world.night(days).health.outcome)
    return found


def test_a_lost_domain_fails_three_days_is_then_named_as_gone_and_may_return(world, errors):
    elm, alder = site(world, "elm"), site(world, "alder")
    world.night()
    errors["alder.test"] = socket.EAI_NONAME
    [problem] = world.night().problems
    assert "There is no host named alder.test" in problem
    assert outcomes(world, 2, days=0) + outcomes(world, 3) == ["failed"] * 4 + ["ok"]
    assert "careers: 1 gone (http://alder.test" in digest(world.night().health)
    assert world.statuses(alder) == ["open"] * 2  # only the site itself can close them
    world.night(days=30)
    assert (world.statuses(elm), world.statuses(alder)) == (["open"] * 2, ["unknown"] * 2)
    errors.clear()
    assert outcomes(world, 1) == ["ok"] and world.statuses(alder) == ["open"] * 2


@pytest.mark.parametrize(
    "failing", [{"elm.test": socket.EAI_NONAME, "alder.test": socket.EAI_NONAME}, {"alder.test": socket.EAI_AGAIN}]
)
def test_a_resolver_that_is_down_stays_a_failure(world, errors, failing):
    site(world, "elm"), site(world, "alder")
    errors |= failing
    assert outcomes(world, 5) == ["failed"] * 5


def test_a_host_that_all_boards_share_stays_a_failure(world, errors):
    errors["api.test"] = socket.EAI_NONAME
    for _ in range(5):
        world.clock.shift(86400)
        Guard(["elm.test"]).resolve("elm.test", 80)
        [problem] = world.workspace.run("greenhouse", "alder", base_url="http://api.test", retries=0).problems
        assert "There is no host named api.test" in problem


def test_a_site_that_never_answered_is_named_as_gone(world):
    world.add("careers", "alder", 1).status = 404
    assert outcomes(world, 4) == ["failed"] * 3 + ["ok"]
