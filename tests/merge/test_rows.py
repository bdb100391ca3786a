"""The merged row, ids, corrections and invariants."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from jobextract import JobextractError
from jobextract.merge import invariants
from jobextract.merge.parts import PART_OF, PARTS, part_of
from jobextract.schema import Row
from tests.support.ads import ad, prose, rows

SPANNING = {"id", "first_seen", "last_seen", "closed_at", "status", "live", "evidence", "flags"}


def settings(workspace, name, text):
    Path(workspace.store.url(name)).write_text(text)


def test_every_column_is_in_one_part():
    columns = [column for part in PARTS for column in part.columns]
    assert sorted(columns) == sorted(set(Row.__struct_fields__) - SPANNING)


@pytest.mark.parametrize(
    ("column", "names"),
    [
        ("title", "title_cut_off title_is_first_line several_roles"),
        ("description", "cut_off_capture description_snippet derive_failed skills benefits description_quality"),
        ("salary_min", "implausible_pay pay_estimate_replaced pay_placeholder pay_period_implausible salary_period"),
        ("experience_years_min", "junior_with_long_experience senior_with_little_experience"),
        ("company", "agency"),
        ("source", "read_by_model"),
    ],
)
def test_flags_and_evidence_belong_to_their_part(column, names):
    assert {part_of(name) for name in names.split()} == {PART_OF[column]}


def test_a_flag_moves_with_its_evidence_and_stands_once(workspace, ads_file):
    board = ad(1, salary="£20,000 - £400,000 a year", expires_at="2026-01-05")
    workspace.run("files", ads_file([board, ad(2, url="https://jobs.quennell.example/7")]))
    [job] = rows(workspace)
    assert sorted(job["flags"]) == ["expires_before_posted", "implausible_pay"]
    assert [entry["value"] for entry in job["evidence"] if entry["field"] == "flags"] == ["implausible_pay"]


@pytest.mark.slow
def test_an_empty_workspace_merges_to_empty_tables(workspace, ads_file):
    workspace.run("files", ads_file([{"title": "", "company": "Quennell Cycles"}]))
    workspace.merge()
    assert [rows(workspace, table) for table in ("jobs", "postings", "companies")] == [[], [], []]


@pytest.mark.slow
def test_a_later_copy_of_a_file_adds_to_history(workspace, ads_file):
    workspace.run("files", ads_file([ad(1, salary="£15 an hour"), ad(2, title="Welder")]))
    before = [job["id"] for job in rows(workspace)]
    workspace.run("files", ads_file([ad(3, title="Fitter"), ad(1, salary="£16 an hour")]))
    jobs = rows(workspace)
    assert [(job["title"], job["salary_min"]) for job in jobs] == [
        ("Stock Controller", 16),
        ("Welder", None),
        ("Fitter", None),
    ]
    assert [job["id"] for job in jobs[:2]] == before


def test_joining_two_jobs_keeps_their_copies(workspace, ads_file):
    workspace.run("files", ads_file([ad(1), ad(2), ad(3, title="Welder"), ad(4, title="Welder")]))
    settings(workspace, "corrections.toml", f"same = [{[job['id'] for job in rows(workspace)]}]")
    workspace.merge()
    assert [len(job["urls"]) for job in rows(workspace)] == [4]
    assert sum(posting["merge_reason"] is not None for posting in rows(workspace, "postings")) == 3


@pytest.mark.slow
def test_a_third_ad_does_not_bridge_different_ones_and_employers_chain(workspace, ads_file):
    names = ["Quennell Cycles", "Harnby Tools", "Ostler Freight", "Vantry Foods"]
    ads = [ad(1), ad(2), ad(3), *(ad(4 + n, company=name, title=f"Welder {n}0") for n, name in enumerate(names))]
    chain = [names[:2], names[2:], [names[1], names[3]]]
    workspace.download("files", ads_file(ads))
    settings(workspace, "corrections.toml", f"different = [{[ads[0]['url'], ads[1]['url']]}]\nemployers = {chain}")
    workspace.run("files", ads_file(ads))
    first, second, *_ = rows(workspace)
    assert ads[0]["url"] in first["urls"] and ads[1]["url"] in second["urls"]
    assert len(first["urls"] + second["urls"]) == 3 and len(rows(workspace, "companies")) == 1


def test_each_part_comes_from_the_best_posting_with_its_evidence(workspace, ads_file):
    board = ad(1, title="STOCK CONTROLLER", description=prose(0)[:400] + "…", salary="£30,000 - £34,000 a year")
    own = ad(2, url="https://jobs.quennell.example/7", location="UK", posted="2026-03-09", salary="Competitive")
    workspace.run("files", ads_file([board, own]))
    [job], postings = rows(workspace), rows(workspace, "postings")
    assert (job["id"], job["url"], job["title"]) == (postings[0]["id"], own["url"], own["title"])
    assert (job["description"], job["city"], job["posted_at"]) == (prose(0), "Leeds", date(2026, 3, 2))
    assert (job["salary_raw"], job["salary_min"], job["salary_max"]) == (board["salary"], 30_000, 34_000)
    assert {e["text"] for e in job["evidence"] if e["field"] in ("city", "country")} == {"Leeds, UK"}
    assert any("34,000" in e["text"] for e in job["evidence"] if e["field"].startswith("salary"))
    assert job["urls"] == sorted([board["url"], own["url"]]) and job["posting_ids"] == [p["id"] for p in postings]
    assert postings[1]["merge_reason"].startswith(f"with {job['id']}: the same title, the same employer")


def test_the_latest_version_wins_but_a_blank_erases_nothing(workspace, ads_file):
    new = ad(1, title="Stock Planner", description=None, fetched_at="2026-03-20T00:00:00Z")
    old = ad(1, salary="£15 an hour", fetched_at="2026-03-05T00:00:00Z")
    workspace.run("files", ads_file([new], "new.jsonl"))
    workspace.run("files", ads_file([old], "old.jsonl"))
    [posting] = rows(workspace, "postings")
    assert (posting["title"], posting["salary_min"], posting["description"]) == ("Stock Planner", 15, prose(0))
    assert (posting["first_seen"].day, posting["last_seen"].day) == (5, 20)


@pytest.mark.slow
def test_ids_stay_and_any_postings_id_finds_the_job(workspace, ads_file):
    workspace.run("files", ads_file([ad(5)], "a.jsonl"))
    [before] = rows(workspace)
    workspace.run("files", ads_file([ad(n) for n in range(1, 5)], "b.jsonl"))
    [job] = rows(workspace)
    assert job["id"] == before["id"] and len(job["posting_ids"]) == 5
    assert {workspace.show(name)["id"] for name in (*job["posting_ids"], ad(2)["url"] + "?utm_source=x")} == {job["id"]}


@pytest.mark.slow
def test_corrections_are_obeyed(workspace, ads_file):
    ads = [ad(1), ad(2), ad(3, title="Welder", description=prose(3)), ad(4, title="Fitter", company="QC Group")]
    workspace.run("files", ads_file(ads))
    one, two, three, four = (ad["url"] for ad in ads)
    assert [job["urls"] for job in rows(workspace)] == [[one, two], [three], [four]]
    text = f"same = [{[three, four]}]\ndifferent = [{[one, two]}]\nemployers = [['Quennell Cycles', 'QC Group']]"
    settings(workspace, "corrections.toml", text)
    workspace.merge()
    assert [job["urls"] for job in rows(workspace)] == [[one], [two], [three, four]]
    [company] = rows(workspace, "companies")
    assert (company["name"], company["spellings"], company["jobs"]) == (
        "Quennell Cycles",
        ["Quennell Cycles", "QC Group"],
        3,
    )

    settings(workspace, "corrections.toml", f"same = [{[one, two]}]\ndifferent = [{[one, two]}]")
    with pytest.raises(JobextractError, match="both the same and different"):
        workspace.merge()


@pytest.mark.slow
def test_the_repost_window_is_a_setting(workspace, ads_file):
    workspace.run("files", ads_file([ad(1), ad(2, posted="2026-04-01")]))
    assert len(rows(workspace)) == 1
    settings(workspace, "jobextract.toml", "[merge]\nrepost_days = 14")
    workspace.merge()
    assert len(rows(workspace)) == 2


@pytest.mark.slow
def test_a_file_closes_nothing_and_deadlines_expire(workspace, ads_file):
    def days_ago(days):
        return (datetime.now(UTC) - timedelta(days=days)).isoformat()

    ads = [
        ad(1, title="Fresh", fetched_at=days_ago(29)),
        ad(2, title="Stale", fetched_at=days_ago(31)),
        ad(3, title="Past", fetched_at=days_ago(5), expires_at=days_ago(2)[:10]),
    ]
    workspace.run("files", ads_file(ads))
    workspace.run("files", ads_file(ads[1:]))
    assert [(job["status"], job["live"]) for job in rows(workspace)] == [
        ("unknown", True),
        ("unknown", False),
        ("expired", False),
    ]


@pytest.mark.slow
def test_a_broken_table_rule_keeps_the_previous_tables(workspace, ads_file, monkeypatch):
    workspace.run("files", ads_file([ad(1)]))
    monkeypatch.setitem(invariants.TABLE_RULES, "one job", "SELECT count(*) - 1 FROM published_jobs")
    with pytest.raises(JobextractError, match='"one job" in 1 rows, so the previous tables stay'):
        workspace.run("files", ads_file([ad(2, title="Welder")]))
    assert len(rows(workspace)) == 1


def test_a_broken_row_rule_is_flagged():
    import pyarrow as pa

    columns = {name: pa.chunked_array([[1, None, 5]]) for pair in invariants.ROW_RULES.values() for name in pair}
    columns["salary_max"] = pa.chunked_array([[2, 2, 2]])
    found = {tuple(flags.to_pylist()): list(rows) for flags, rows in invariants.broken_row_rules(columns)}
    assert found == {("salary_min_above_max",): [2], (): []}


@pytest.mark.slow
def test_a_reader_keeps_its_tables_across_a_merge_and_older_ones_go(workspace, ads_file):
    workspace.run("files", ads_file([ad(1)]))
    reader = workspace.load()
    workspace.run("files", ads_file([ad(2, title="Welder")]))
    assert (len(reader), len(workspace.load())) == (1, 2)
    workspace.run("files", ads_file([ad(3, title="Fitter")]))
    assert workspace.store.names("tables") == ["000002", "000003", "current.json"]


def test_a_retitled_ad_at_one_address_stays_one_posting(workspace, ads_file):
    address = "https://board.example/viewjob?jk=4c1f09ab77e2d310"
    workspace.run("files", ads_file([ad(1, url=address), ad(1, url=address, title="Inventory Planner")]))
    assert [posting["title"] for posting in rows(workspace, "postings")] == ["Inventory Planner"]


def test_rows_are_the_same_however_many_buckets_they_pass_through(workspace, ads_file, monkeypatch):
    ads = [ad(n, title=f"Planner {n % 7}0", description=prose(n % 7)) for n in range(20)]
    workspace.run("files", *(ads_file(ads[start : start + 5], f"{start}.jsonl") for start in range(0, 20, 5)))
    before = rows(workspace), rows(workspace, "postings")
    for name, value in {
        "assemble.VERSIONS_A_BUCKET": 3,
        "buckets.BATCH": 2,
        "buckets.MOST_BYTES": 0,
        "writing.MOST_ROWS": {"postings": 3, "jobs": 3},
    }.items():
        monkeypatch.setattr(f"jobextract.merge.{name}", value)
    workspace.store.remove("tables")
    assert workspace.merge().merged and len(before[0]) == 7
    assert (rows(workspace), rows(workspace, "postings")) == before
