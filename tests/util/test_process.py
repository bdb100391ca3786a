import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

RUN_AND_LOOK = """
import sys
from jobextract.cli import main

try:
    main(["-q", "-w", "data", "run", "sample", "--workers", "1"])
except SystemExit as end:
    assert not end.code
print("pandas" in sys.modules)

import pyarrow
print(pyarrow.table({"a": [1]}).to_pandas().shape)
"""

USE_THE_LIBRARY = """
import gc
before = gc.get_threshold()
import jobextract.cli, jobextract.schema.arrow, pandas, pyarrow
print(gc.get_threshold() == before, pyarrow.array(pandas.Series([1.0, float("nan")])).null_count)
"""


def printed(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True, check=True).stdout


def test_a_run_leaves_pandas_out_and_it_still_works_afterwards(tmp_path):
    assert printed(RUN_AND_LOOK, tmp_path).splitlines() == ["False", "(1, 1)"]


def test_a_users_process_is_left_as_it_is(tmp_path):
    assert printed(USE_THE_LIBRARY, tmp_path) == "True 1\n"
