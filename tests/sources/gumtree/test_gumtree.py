import pytest
from jobextract.sources.commoncrawl.query import Query
from jobextract.sources.gumtree import Gumtree


@pytest.mark.parametrize(
    ("path", "is_fetched"),
    [
        ("dubbo/chef-cook/night-cook/1", True),
        ("dubbo/a-trade-nobody-listed/shearer/2", True),
        ("dubbo/art-direction/designer/3", True),
        ("dubbo/other-jobs/trucks/4", True),
        ("dubbo/trucks/old-tipper/5", False),
    ],
)
def test_only_known_categories_of_goods_are_left_out(path, is_fetched):
    [kept] = Query(Gumtree.url_patterns[0], Gumtree.url_filters).filters
    assert kept.keeps({"url": f"https://www.gumtree.com.au/s-ad/{path}"}) == is_fetched
