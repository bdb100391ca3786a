import csv
import io
import json

import pytest

HALF = "\ud83d"
ADS = [
    {"title": f"Cook {n}{half}", "company": f"Acme{half}", "url": f"https://example.com/{n}{half}", f"note{half}": half}
    for n, half in ((1, HALF), (2, ""))
]


def with_nested_cells():
    csv.writer(text := io.StringIO()).writerows(
        [["title", "employer", "location"]]
        + [[f"Cook {n}", json.dumps({"name": f"Acme{HALF}"}), repr({"city": f"Leeds{HALF}"})] for n in (1, 2)]
    )
    return text.getvalue()


FILES = {
    "reply.json": json.dumps({"jobs": ADS}),
    "lines.jsonl": "\n".join(map(json.dumps, ADS)),
    "cells.json": json.dumps([list(ADS[0]), *(list(ad.values()) for ad in ADS)]),
    "nested.csv": with_nested_cells(),
    "feed.xml": "<jobs><job><title>Cook 1&#55357;\x0b</title></job><job><title>Cook&nbsp;2</title></job></jobs>",
}


@pytest.mark.parametrize("name", FILES)
def test_half_an_emoji_in_a_file_costs_no_ad_up_to_the_export(workspace, command, tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    assert workspace.run("files", str(tmp_path / name), workers=1).problems == []
    assert workspace.load("postings").select("title").order("title").fetchall() == [("Cook 1",), ("Cook 2",)]
    for suffix in ("csv", "jsonl", "parquet", "xlsx"):
        assert command("export", tmp_path / f"out.{suffix}").exit_code == 0
