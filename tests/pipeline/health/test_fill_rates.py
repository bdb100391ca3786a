import random

import pytest

from jobextract.pipeline.health.fill_rates import Fill, lost_field, missed_floor


def verdict(finding):
    return finding and finding.certain


@pytest.mark.parametrize(
    ("boards", "expected"),
    [
        ([Fill(40, 0, 40, 40)], True),
        ([Fill(3, 0, 40, 40)], False),  # too few to tell
        ([Fill(40, 25, 40, 40)], None),
        ([Fill(40, 0, 1, 1)], False),  # one earlier ad is no history
        ([Fill(80, 0, 80, 0), Fill(0, 0, 900, 900)], None),  # only a board that never had it has changed
        ([Fill(80, 0, 0, 0), Fill(0, 0, 900, 900)], None),  # a new board
        ([Fill(900, 0, 900, 0), Fill(30, 0, 30, 25)], True),  # the few that had it have lost it
    ],
)
def test_lost_field(boards, expected):
    assert verdict(lost_field("salary_min", boards)) is expected


@pytest.mark.parametrize(
    ("boards", "floor", "expected"),
    [
        ([Fill(100, 50, 0, 0)], 0.9, True),
        ([Fill(20, 19, 0, 0)], 0.99, None),
        ([Fill(4, 0, 0, 0)], 0.9, False),
        ([Fill(20, 0, 20, 0), Fill(0, 0, 900, 900)], 0.9, None),  # one employer's habit
        ([Fill(20, 0, 20, 0)], 0.9, True),  # broken from the start
        ([Fill(0, 0, 20, 20)], 0.9, None),
    ],
)
def test_missed_floor(boards, floor, expected):
    assert verdict(missed_floor("description", boards, floor)) is expected


def test_chance_raises_no_alarm_in_a_year():
    chance = random.Random(1)
    for _ in range(365):
        ads = chance.choice([3, 10, 25, 80])
        pay, text = (sum(chance.random() < share for _ in range(ads)) for share in (0.5, 0.95))
        assert not verdict(lost_field("salary_min", [Fill(ads, pay, 200, 100)]))
        assert not verdict(missed_floor("description", [Fill(ads, text, 200, 190)], 0.9))
