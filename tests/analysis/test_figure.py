import sys
from xml.etree import ElementTree

import pytest

from jobextract.analysis import CHARTS, Market
from jobextract.errors import JobextractError
from tests.support.market import invented_jobs, table_of


@pytest.fixture(scope="module")
def market():
    return Market(table_of(invented_jobs()))


def words_of(figure, folder):
    pytest.importorskip("vl_convert")
    figure.save(folder / "chart.svg")
    return " ".join(ElementTree.parse(folder / "chart.svg").getroot().itertext())


@pytest.mark.slow
@pytest.mark.parametrize("name", CHARTS)
def test_every_chart_draws_its_rows_and_its_sample(market, name, tmp_path):
    figure = market.chart(name)
    words = words_of(figure, tmp_path)
    assert figure.result.verdict is None
    assert f"{figure.result.sample:,} jobs" in words
    assert "NaN" not in words and "undefined" not in words
    if name not in ("jobs_over_time", "pay_distribution"):
        assert figure.result.rows[0]["label"][:8] in words


def test_too_few_is_said_instead_of_drawn(market, tmp_path):
    assert "Too few jobs" in words_of(market.where(city="Atlantis").chart("pay_by_role"), tmp_path)


@pytest.mark.slow
def test_a_notebook_gets_a_picture(market):
    pytest.importorskip("vl_convert")
    picture, size = market.chart("work_modes")._repr_png_()
    assert picture.startswith(b"\x89PNG") and 680 < size["width"] < 800


def test_a_missing_extra_is_named(market, monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    with pytest.raises(JobextractError, match=r"pip install \"\.\[site\]\""):
        market.chart("work_modes").png()
