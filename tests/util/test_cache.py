import pytest

from jobextract.util.cache import built_file


@pytest.mark.parametrize("harm", [b"", b"whole in", b"whole indey"])
def test_an_index_is_built_once_and_again_when_it_is_damaged(tmp_path, monkeypatch, harm):
    monkeypatch.setenv("JOBEXTRACT_CACHE", str(tmp_path))
    builds = []

    def index():
        return built_file("test", [], lambda path: builds.append(path.write_bytes(b"whole index")))

    assert index() == index() and len(builds) == 1
    index().write_bytes(harm)
    assert index().read_bytes() == b"whole index" and len(builds) == 2
