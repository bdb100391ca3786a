"""The first run on a machine, which builds the shared indexes, beside a later one."""

import os
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.measure import jobextract


def run(bench):
    def sample(**environment):
        with TemporaryDirectory(dir=bench.scratch) as workspace, patch.dict(os.environ, environment):
            return jobextract("-w", workspace, "run", "sample")

    def first():
        with TemporaryDirectory(dir=bench.scratch) as indexes:
            return sample(JOBEXTRACT_CACHE=indexes)

    bench.compare({"run sample, without the indexes": first}, {"With them": sample})
