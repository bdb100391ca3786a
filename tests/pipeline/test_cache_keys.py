import pytest

from jobextract.pipeline.cache_keys import STAGE_CODE, core_key


def test_a_code_path_that_does_not_exist_is_an_error(monkeypatch):
    monkeypatch.setitem(STAGE_CODE, "moved", ("derive", "no_such_folder"))
    with pytest.raises(FileNotFoundError, match="no_such_folder"):
        core_key("moved")
