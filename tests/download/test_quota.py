import pytest

from jobextract.download import quota
from jobextract.download.quota import Quota, QuotaSpent
from jobextract.workspace.store import Store


class Clock:
    now = 1_800_000_000.0

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(quota, "time", clock := Clock())
    return clock


@pytest.fixture
def spend(tmp_path):
    """Each call is a run of its own."""
    return lambda host="https://example.com", **limits: Quota(Store(tmp_path), "board", host, limits).spend()


def test_a_minute_is_waited_out(clock, spend):
    start = clock.now
    for _ in range(5):
        spend(minute=2)
    assert clock.now - start == 120


def test_the_longest_wait_is_told_and_the_period_slides(clock, spend):
    for _ in range(2):
        spend(hour=1, day=2)
        clock.sleep(3600)
    with pytest.raises(QuotaSpent, match=r"2 per day.*2027-01-16 08:00 UTC"):
        spend(hour=1, day=2)
    clock.sleep(22 * 3600)
    spend(hour=1, day=2)


def test_a_local_server_does_not_use_up_the_services_quota(clock, spend):
    spend("http://127.0.0.1:8000", hour=1)
    spend(hour=1)
    with pytest.raises(QuotaSpent):
        spend(hour=1)


def test_a_clock_that_was_ahead_costs_one_period(clock, spend):
    spend(hour=1)
    clock.now -= 1e7
    with pytest.raises(QuotaSpent):
        spend(hour=1)
    clock.sleep(3600)
    spend(hour=1)
