"""What a nightly run publishes while employers edit, repost and withdraw their ads, and while things break."""

from datetime import timedelta
from pathlib import Path

import pytest

from jobextract import JobextractError
from jobextract.pipeline.health import webhook
from jobextract.pipeline.health.digest import digest
from jobextract.workspace.lock import writing
from jobextract.workspace.raw import RawStore
from tests.support.ads import ad, rows

slow = pytest.mark.slow
TERMS = ("salary_min", "visa_sponsorship", "work_mode", "expires_at")


def terms(job):
    return tuple(job[name] for name in TERMS)


def details(world):
    return [path for path in world.server.paths if "/job/" in path or "/role-" in path]


def changes(world, after=0):
    return [(row["job_id"], row["change"]) for row in rows(world.workspace, "changes")[after:]]


def test_what_an_employer_takes_back_is_gone(world):
    alder = world.add("greenhouse", "alder", 3, pay=41_000, visa=True, remote=True, deadline=world.day(2))
    world.night()
    assert terms(world.job(alder, 1)) == (41_000, "offered", "remote", world.day(1))
    alder.post(1)
    alder.post(2, text="Filled.")
    alder.post(3, text="Please log in to apply.")
    world.night(days=3)
    for job in (world.job(alder, number) for number in alder.ads):
        assert (terms(job), job["status"]) == ((None,) * 4, "open")
    assert world.job(alder, 2)["description"] == "Filled."
    edit = rows(world.workspace, "changes")[3]
    assert edit["change"] == "edited" and set(TERMS) < set(edit["fields"]) and "title" not in edit["fields"]


@slow
def test_an_ad_that_returns_to_its_earlier_words_has_them(world):
    alder, seen = world.add("greenhouse", "alder", 2), []
    for pay in (41_000, 45_000, 41_000, None, 41_000):
        alder.edit(1, pay=pay)
        world.night()
        seen.append(world.job(alder, 1)["salary_min"])
    assert seen == [41_000, 45_000, 41_000, None, 41_000]


@slow
def test_a_boards_copy_adds_what_the_employer_never_said_but_not_what_it_took_back(world, ads_file):
    alder = world.add("greenhouse", "alder", 1, visa=True)
    copy = ad(1, title=alder.ads[1].title, company=alder.name, description=alder.ads[1].html, salary="£30,000 a year")
    world.workspace.download("files", ads_file([copy]))
    world.night()
    assert terms(world.job(alder, 1))[:2] == (30_000, "offered")
    alder.edit(1, visa=False)
    world.night()
    job = world.job(alder, 1)
    assert (terms(job)[:2], job["sources"]) == ((30_000, None), ["files", "greenhouse"])


@slow
def test_a_repost_replaces_its_ad_and_keeps_the_id_when_it_is_retitled(world):
    alder = world.add("greenhouse", "alder", 2, pay=41_000, visa=True)
    world.night()
    first = world.job(alder, 1)["id"]
    alder.post(7, title=alder.ads[1].title, text=alder.ads.pop(1).text)
    world.night()
    assert (world.job(alder, 7)["id"], terms(world.job(alder, 7))) == (first, (None,) * 4)
    alder.edit(7, title=f"Senior {alder.ads[7].title}")
    world.night()
    job = world.job(alder, 7)
    assert (job["id"], job["status"], job["seniority"]) == (first, "open", "senior")
    del alder.ads[7]
    world.night()
    job = world.job(alder, 7)
    assert (job["id"], job["status"], job["salary_min"]) == (first, "closed", None)


@slow
@pytest.mark.parametrize("system", ["workday", "careers"])
def test_each_listed_ad_is_read_once_a_week_spread_over_the_nights(world, system):
    birch = world.add(system, "birch", 28, pay=41_000)
    world.night()
    birch.edit(1, pay=45_000)
    asked = []
    for _ in range(7):
        assert not world.night().problems
        asked.append(details(world))
    assert len({path for night in asked for path in night}) == sum(map(len, asked)) == 28
    assert max(map(len, asked)) < 14 and world.job(birch, 1)["salary_min"] == 45_000
    assert [change for _, change in changes(world, after=28)] == ["edited"]
    assert world.workspace.status()["tables"]["ads"] == 29


@slow
@pytest.mark.parametrize("system", ["workday", "careers"])
def test_an_ad_is_read_again_when_its_deadline_passes_or_its_address_returns(world, system):
    world.settings = "reread_days = 0"
    birch = world.add(system, "birch", 3, deadline=world.day(2))
    world.night()
    birch.edit(1, deadline=world.day(20))
    old = birch.ads.pop(3)
    world.night()
    assert details(world) == []
    birch.post(3, title=old.title, pay=52_000)
    world.night()
    assert len(details(world)) == 3 and world.statuses(birch) == ["open"] * 3
    assert [world.job(birch, n)["expires_at"] for n in (1, 2, 3)] == [world.day(18), world.day(-1), None]
    world.night()
    assert details(world) == []


def test_a_mass_loss_closes_nothing_until_the_next_run_agrees(world, monkeypatch):
    alder, cedar, elm = (world.add("greenhouse", *each) for each in (("alder", 2), ("cedar", 10), ("elm", 10)))
    world.night()
    alder.shown, cedar.shown, elm.shown = slice(0), slice(4), slice(5)
    world.server.on("/hook", "ok")
    monkeypatch.setenv(webhook.VARIABLE, world.server.url + "/hook")
    assert [problem.partition(".")[0] for problem in world.night().problems] == [
        "alder: it lists 0 of the 2 ads that it had",
        "cedar: it lists 4 of the 10 ads that it had",
    ]
    assert "2 shrank, not yet closed (alder, cedar)" in world.server.requests[-1].json()["text"]
    assert [world.statuses(each).count("closed") for each in (alder, cedar, elm)] == [0, 0, 5]
    cedar.shown = slice(None)
    assert not world.night().problems
    assert [world.statuses(each).count("closed") for each in (alder, cedar, elm)] == [2, 0, 5]


@slow
def test_a_further_loss_needs_its_own_confirmation_even_without_the_cache(world):
    alder, closed = world.add("greenhouse", "alder", 12), []
    world.add("greenhouse", "elm", 1)
    for shown in (12, 3, 0, 0):
        alder.shown = slice(shown)
        world.workspace.store.remove("cache")
        closed.append((len(world.night().problems), world.statuses(alder).count("closed")))
    assert closed == [(0, 0), (1, 0), (1, 0), (0, 12)]


@slow
@pytest.mark.parametrize("system", ["greenhouse", "lever", "workday", "careers"])
def test_a_board_that_keeps_answering_404_closes_and_may_return(world, system):
    alder, seen = world.add(system, "alder", 2), []
    for night, status in enumerate((200, 404, 200, 404, 500, 404, 404, 404, 200)):
        alder.status = status
        assert bool(world.night().problems) == (status != 200 and night < 7)
        seen += set(world.statuses(alder))
    assert seen == ["open"] * 6 + ["closed"] * 2 + ["open"]


@slow
def test_a_board_that_never_answered_fails_three_runs_and_is_then_named_as_gone(world):
    world.add("greenhouse", "elm", 1)
    world.add("greenhouse", "alder", 1).status = 404
    reports = [world.night() for _ in range(4)]
    assert [report.health.outcome for report in reports] == ["failed"] * 3 + ["ok"]
    assert digest(reports[-1].health).endswith("greenhouse: 1 gone (alder).")


@slow
def test_time_moves_on_while_every_source_fails(world):
    alder = world.add("greenhouse", "alder", 2)
    alder.edit(1, deadline=world.day(3))
    world.night()
    alder.status = 503
    world.night(days=3)
    assert world.statuses(alder) == ["expired", "open"]
    world.night(days=30)
    assert world.statuses(alder) == ["expired", "unknown"]


@slow
def test_a_board_taken_out_of_the_settings_is_no_longer_open(world):
    alder, cedar, once = (
        world.add("greenhouse", "alder", 1),
        world.add("lever", "cedar", 1),
        world.add("lever", "fir", 1),
    )
    world.workspace.run("lever", world.followed.pop("fir"), base_url=world.server.url, delay=0)
    seen = []
    for followed in (["alder", "cedar"], ["alder"], [], ["cedar"]):
        world.followed = {board: board for board in followed}
        assert not world.night().problems
        seen.append(world.statuses(alder) + world.statuses(cedar) + world.statuses(once))
    assert [[status == "open" for status in night] for night in seen] == [[1, 1, 1], [1, 0, 1], [0, 0, 1], [0, 1, 1]]


@slow
def test_a_site_whose_every_detail_is_gone_is_degraded_and_closes_nothing(world):
    birch = world.add("workday", "birch", 9)
    birch.detail_status = 404
    assert world.night().health.outcome == "degraded"
    birch.detail_status = 200
    world.night()
    birch.detail_status = 404
    assert world.night(days=3).health.outcome == "degraded"
    assert world.statuses(birch) == ["open"] * 9


@slow
@pytest.mark.parametrize("error", [timedelta(days=365), timedelta(days=-365), timedelta(hours=30)])
def test_one_run_with_a_wrong_clock_does_no_lasting_harm(world, error):
    employers = [world.add("greenhouse", "alder", 3), world.add("workday", "birch", 3)]
    world.night()
    world.night()
    for employer in employers:
        employer.post(4, pay=41_000)
    world.night(clock_error=error)
    for employer in employers:
        del employer.ads[1]
        employer.post(5)
        employer.edit(4, title="Wheelwright", pay=45_000)
    assert world.night().health.digest.startswith("Run ok: 2 new, 2 closed, 8 of 10 jobs live")
    for employer in employers:
        assert world.statuses(employer) == ["closed", "open", "open", "open", "open"]
        assert world.job(employer, 4)["salary_min"] == 45_000
        assert world.day(-2) <= world.job(employer, 4)["first_seen"].date() <= world.today
    assert world.workspace.status()["runs"][0]["started_at"].startswith(str(world.today))


def test_a_run_that_the_lock_refuses_posts_to_the_webhook(world, monkeypatch):
    world.add("greenhouse", "alder", 1)
    world.server.on("/hook", "ok")
    monkeypatch.setenv(webhook.VARIABLE, world.server.url + "/hook")
    with writing(world.workspace.store), pytest.raises(JobextractError, match="Another jobextract"):
        world.night()
    [request] = world.server.requests
    assert request.json()["text"].startswith("Run stopped: Another jobextract is writing")


@slow
def test_the_log_names_each_change_once_and_outlives_the_cache(world):
    alder, store = world.add("greenhouse", "alder", 3), world.workspace.store
    world.night()
    one, two, three = (world.job(alder, number)["id"] for number in (1, 2, 3))
    withdrawn = alder.ads.pop(1)
    world.night()
    alder.ads[1] = withdrawn
    world.night()
    store.write("corrections.toml", f"same = [{[two, three]}]".encode())
    world.workspace.merge()
    assert changes(world, after=3) == [(one, "closed"), (one, "reopened"), (two, "edited"), (three, "merged")]
    log, jobs = rows(world.workspace, "changes"), rows(world.workspace)
    assert [row["sequence"] for row in log] == list(range(1, 8))
    assert [job["updated_at"] for job in jobs] == [log[4]["at"], log[5]["at"]]
    store.remove("cache")
    store.remove("tables")
    world.workspace.merge()
    assert (rows(world.workspace, "changes"), rows(world.workspace)) == (log, jobs)

    [state] = Path(store.url("changes")).glob("*/jobs.parquet")
    state.write_bytes(state.read_bytes()[:-1])
    with pytest.raises(JobextractError, match="the log of changes, is damaged"):
        world.night()


@slow
def test_the_cache_grows_with_change_and_not_with_the_board(world):
    def cache_bytes():
        return sum(
            file.stat().st_size for file in Path(world.workspace.store.url("cache")).rglob("*") if file.is_file()
        )

    alder = world.add("greenhouse", "alder", 600)
    world.night()
    first = cache_bytes()
    for number in range(601, 611):
        alder.post(number)
        report = world.night()
    assert cache_bytes() < 1.5 * first
    assert (report.tables.versions, report.stages["greenhouse"]["extract"].accounts.skipped["unchanged"]) == (610, 6045)


@slow
def test_an_unchanged_ad_outlives_the_file_that_first_held_it(world):
    alder = world.add("greenhouse", "alder", 3)
    world.night()
    alder.post(4)
    world.night()
    raw = RawStore(world.workspace.store, "greenhouse")
    raw.discard(raw.files()[0].name)
    world.workspace.merge()
    assert world.statuses(alder) == ["open"] * 4
