"""An S3 server (moto) and a Dask scheduler with worker processes, all on loopback."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from jobextract.workspace.finding import store_at
from tests.support.processes import started, wait_for

BUCKET = "ads"


@contextmanager
def s3_server():
    """While it is open, this process and its children know no other store and no real credentials."""
    pytest.importorskip("s3fs")
    server = pytest.importorskip("moto.server").ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_")) or "proxy" in name.lower()]:
            patch.delenv(name)
        for name, value in {
            "ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
            "ACCESS_KEY_ID": "dummy",
            "SECRET_ACCESS_KEY": "dummy-secret",
            "DEFAULT_REGION": "us-east-1",
            "EC2_METADATA_DISABLED": "true",
            "CONFIG_FILE": os.devnull,
            "SHARED_CREDENTIALS_FILE": os.devnull,
        }.items():
            patch.setenv(f"AWS_{name}", value)
        forget_clients()
        try:
            store_at(f"s3://{BUCKET}").fs.call_s3("create_bucket", Bucket=BUCKET)
            yield
        finally:
            forget_clients()
            server.stop()


def forget_clients():
    """A client reads the environment once."""
    import s3fs

    s3fs.S3FileSystem.clear_instance_cache()


class Dask:
    def __init__(self, stack, folder):
        self._stack, self._folder = stack, folder
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().strip().endswith("}"), self.scheduler, 0.1)
        self.address = json.loads(file.read_text())["address"]

    def add_workers(self, count, **options):
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            wanted = len(client.nthreads()) + count
            arguments = (self.address, "--nthreads", "2", "--no-nanny", "--local-directory", self._folder)
            workers = [self._start("worker", *arguments, **options) for _ in range(count)]
            client.wait_for_workers(wanted, timeout=300)
        return workers

    def _start(self, kind, *arguments, **options):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        line = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *local, *map(str, arguments)]
        return self._stack.enter_context(started(line, stderr=subprocess.DEVNULL, **options))


@contextmanager
def dask_scheduler(folder):
    pytest.importorskip("distributed")
    with ExitStack() as stack:
        yield Dask(stack, folder)
