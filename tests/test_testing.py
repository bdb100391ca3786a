import json
import shutil
from pathlib import Path

import pytest

from jobextract.testing import failures


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"ads": [{"title": "Cook"}]}, "ads[0].title: expected 'Cook', got 'Culvert Inspector'"),
        ({"ads": [{"titel": None}]}, "ads[0] has no 'titel'"),
        ({"ads": [{"locations": [{"city": "Oslo"}]}]}, "ads[0].locations[0].city: expected 'Oslo'"),
        ({"ads": [{"description": {"lacks": "culverts"}}]}, "ads[0].description: expected that it lacks"),
        ({"ads": []}, "ads: expected 0, got 1"),
        ({"ads": [{}], "dropped": ["listing"]}, "dropped: expected ['listing']"),
        ({"ads": [{}], "listed": [7]}, "listed: expected ['7']"),
    ],
)
def test_a_wrong_expectation_fails_by_name(case, message, tmp_path):
    shutil.copy(Path(__file__).parent / "sources/seek/older.html", tmp_path)
    (path := tmp_path / "older.expected.json").write_text(
        json.dumps(case | {"source": "seek", "url": "https://www.seek.com.au/job/501"})
    )
    assert [failure[: len(message)] for failure in failures(path)] == [message]
