"""The scores on ../shared, as floors. docs/accuracy.md has the current figures."""

import os
import subprocess
import sys

import pytest

FLOORS = {
    "markup": (100, 0),
    "structured-pages": (96, 0),
    "plain-pages": (90, 0),
    "tables": (97, 0),
    "fields": (98, 0),
    "ads": (96, 0),
    "skills": (83, 90),
    "groups": (100, 0),
    "pairs": (94, 97),
    "sponsors": (88, 98),
}


@pytest.mark.slow
@pytest.mark.parametrize("section", FLOORS)
def test_score(shared, section):
    score, precision = map(str, FLOORS[section])
    done = subprocess.run(
        [sys.executable, shared / "tools/score.py", section, "--misses", "--at-least", score, "--precision", precision],
        env=os.environ | {"JOBEXTRACT": f"'{sys.executable}' -m jobextract"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
