"""pywb, the software behind Common Crawl's index server, in a virtual environment of its own.

It is installed on first use into $JOBEXTRACT_PYWB, by default a temporary folder. To do that ahead of the tests:
`python -m tests.support.pywb`.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

REQUIREMENTS = ["pywb==2.10.0", "setuptools<81"]  # a dependency of it imports pkg_resources

CONFIG = """\
cdx_api_endpoint: -index
collections:
  {crawl}:
    index: {{type: zipnum, path: {folder}/cluster.idx, max_blocks: 2}}
    archive_paths: {folder}/
"""


def programs():
    home = Path(os.environ.get("JOBEXTRACT_PYWB") or Path(tempfile.gettempdir(), f"jobextract-pywb-{os.getuid()}"))
    if not (home / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin/python", "-m", "pip", "install", "-q", "--no-compile", *REQUIREMENTS], check=True)
        (home / "ready").touch()
    return home / "bin"


def index_lines(warc, root):
    """Sorted index lines for a WARC file, with keys and digests as pywb makes them."""
    command = [programs() / "cdx-indexer", "--sort", "--cdxj", "--dir-root", root, warc]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()


@contextmanager
def serving(folder, crawl):
    """Serve the index files in `folder` as `crawl`, and yield the server's address."""
    (folder / "cluster.loc").write_text("".join(f"{path.name}\t{path}\n" for path in folder.glob("cdx-*.gz")))
    (folder / "config.yaml").write_text(CONFIG.format(crawl=crawl, folder=folder))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with (folder / "pywb.log").open("wb") as log:
        command = [programs() / "wayback", "--bind", "127.0.0.1", "--port", str(port)]
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        _wait_for(port, process, folder / "pywb.log")
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def _wait_for(port, process, log):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
            return
        time.sleep(0.2)
    raise RuntimeError(f"pywb did not start:\n{log.read_text()}")


if __name__ == "__main__":
    print(programs())
