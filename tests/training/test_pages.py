import json

import pytest
from click.testing import CliRunner

from jobextract.extract.pages import model
from tests.support.job_page import page
from training import pages

PROSE = "The river rises in the hills and reaches the sea after a week of slow bends. " * 8


@pytest.mark.slow
def test_the_command_turns_ads_and_pages_into_a_model_that_loads(tmp_path, monkeypatch):
    duties = "You will bake bread for our shops, and need two years of experience. " * 15
    ads = [
        {"title": "Baker", "company": f"Oven {n}", "location_raw": "Leeds", "description": duties} for n in range(70)
    ]
    (tmp_path / "ads.jsonl").write_text("\n".join(map(json.dumps, ads)), "utf-8")
    (tmp_path / "ad.html").write_text(page(), "utf-8")
    (tmp_path / "river.html").write_text(f"<h1>Rivers</h1><p>{PROSE}</p>", "utf-8")
    cases = [{"file": "river.html", "url": f"https://site{n}.example/river", "kind": "nonjob"} for n in range(9)]
    cases.append({"file": "ad.html", "url": "https://mill.example/jobs/1", "kind": "plain"})
    (tmp_path / "pages.jsonl").write_text("\n".join(map(json.dumps, cases)), "utf-8")
    (words := tmp_path / "sentences").mkdir()
    (words / "en.txt").write_text(PROSE, "utf-8")
    (downloads := tmp_path / "downloads").mkdir()
    monkeypatch.setattr(pages, "HERE", tmp_path)
    (tmp_path / "page_lines.txt").write_text("[other]\nen: Job Details\n[advice]\nen: How to be a {job}\n", "utf-8")
    (tmp_path / "titles").mkdir()
    (tmp_path / "titles/few.txt").write_text("[7512]\nen: Baker\n[none]\nen: Senior\n", "utf-8")
    monkeypatch.setattr(pages, "PLAIN_ADS", 8)
    monkeypatch.setattr(pages, "BATCH", 16)
    monkeypatch.setattr(model, "FOLDER", tmp_path / "model")
    monkeypatch.setattr(model, "load_model", model.load_model.__wrapped__)

    arguments = [tmp_path / "ads.jsonl", tmp_path / "pages.jsonl", words, downloads]
    assert CliRunner().invoke(pages.main, list(map(str, arguments)), catch_exceptions=False).exit_code == 0
    assert [naming.job > 0.5 for naming in model.namings(["Baker", "Job Details"])] == [True, False]
    assert min(model.ad_chances([duties])) > 0.5 > max(model.ad_chances([PROSE]))
    assert "ad_prose = " in (tmp_path / "model/verdict.toml").read_text("utf-8")
