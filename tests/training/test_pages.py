import json

import pytest
from click.testing import CliRunner

from jobextract.extract.pages import model
from tests.support.job_page import page
from training import page_inputs, pages

PROSE = "The river rises in the hills and reaches the sea after a week of slow bends. " * 8


@pytest.mark.slow
def test_the_command_turns_ads_and_pages_into_a_model_that_loads(tmp_path, monkeypatch):
    duties = "You will bake bread for our shops, and need two years of experience. " * 15
    shared, downloads = tmp_path / "shared", tmp_path / "downloads"
    ads = [{"title": "Baker", "company": f"Oven {n}", "location": "Leeds", "description": duties} for n in range(70)]
    rivers = [{"file": "river.html", "url": f"https://site{n}.example/", "category": "unrelated"} for n in range(9)]
    files = {
        shared / "tables/ads.jsonl": "\n".join(map(json.dumps, ads)),
        shared / "pages/pages.jsonl": json.dumps({"file": "ad.html", "url": "https://a.example/1", "kind": "plain"}),
        shared / "pages/ad.html": page(),
        downloads / page_inputs.CRAWLER / "manifest.json": json.dumps(rivers),
        downloads / page_inputs.CRAWLER / "pages/river.html": f"<h1>Rivers</h1><p>{PROSE}</p>",
        downloads / page_inputs.TRAFILATURA / "evaldata.json": "{}",
        downloads / page_inputs.BENCHMARK / "README.md": "",
        downloads / page_inputs.SENTENCES / "en.txt": PROSE,
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    monkeypatch.setattr(pages, "HERE", tmp_path)
    (tmp_path / "page_lines.txt").write_text("[other]\nen: Job Details\n[advice]\nen: How to be a {job}\n", "utf-8")
    (tmp_path / "titles").mkdir()
    (tmp_path / "titles/few.txt").write_text("[7512]\nen: Baker\n[none]\nen: Senior\n", "utf-8")
    monkeypatch.setattr(pages, "PLAIN_ADS", 8)
    monkeypatch.setattr(pages, "BATCH", 16)
    monkeypatch.setattr(model, "FOLDER", tmp_path / "model")
    monkeypatch.setattr(model, "load_model", model.load_model.__wrapped__)

    arguments = [shared, downloads]
    assert CliRunner().invoke(pages.main, list(map(str, arguments)), catch_exceptions=False).exit_code == 0
    assert [naming.job > 0.5 for naming in model.Namer([])(["Baker", "Job Details"])] == [True, False]
    assert model.ad_prose([duties]) > 0.5 > model.ad_prose([PROSE])
    assert "ad_prose = " in (tmp_path / "model/verdict.toml").read_text("utf-8")


def test_a_missing_input_is_named(tmp_path):
    result = CliRunner().invoke(pages.main, [str(tmp_path), str(tmp_path)])
    assert result.exit_code == 2 and "trafilatura" in result.output
