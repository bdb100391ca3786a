import numpy as np
import pyarrow as pa
import pytest

from jobextract.merge.candidates import NEIGHBOURS, candidate_pairs
from jobextract.merge.signature.text import SKETCH_SIZE, containment, shingles, sketch
from tests.support.ads import prose


def titles(*texts):
    return pa.chunked_array([texts])


def test_a_small_block_gives_all_its_pairs_once():
    ads, keys = np.arange(5), np.array([7, 0, 7, 0, 7])
    first, second = candidate_pairs(
        [(ads, keys), (ads, keys)], [ads, ads[::-1]], titles("buyer", "", "buyers frames", "", "buyer")
    )
    assert list(zip(first, second, strict=True)) == [(0, 2), (0, 4), (2, 4)]


def test_unlike_titles_are_not_paired():
    ads = np.arange(2)
    first, _ = candidate_pairs([(ads, np.ones_like(ads))], [ads], titles("data analyst", "data engineer"))
    assert not len(first)


def test_a_huge_block_gives_linearly_many():
    ads = np.arange(20_000)
    first, _ = candidate_pairs([(ads, np.ones_like(ads))], [ads], titles(*["buyer"] * len(ads)))
    assert len(ads) <= len(first) <= NEIGHBOURS * len(ads)


def test_sketches_find_a_text_within_a_much_longer_one():
    whole = prose(1, 900)
    part, share = containment(sketch(shingles(whole)), sketch(shingles(whole[: whole.index(".", 600)].upper())))
    assert part == 1 and 0.03 < share < 0.3
    assert containment(sketch(shingles(whole)), sketch(shingles(prose(2, 900))))[0] < 0.2


@pytest.mark.parametrize(("count", "least"), [(5, 0), (600, 0), (20_000, 0), (20_000, 1 << 31)])
def test_a_sketch_has_the_lowest_hashes_however_they_are_spread(count, least):
    hashes = np.random.default_rng(1).integers(least, 1 << 32, count, np.uint32)
    assert sketch(hashes)[:-2].tolist() == sorted(set(hashes.tolist()))[:SKETCH_SIZE]
