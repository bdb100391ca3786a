"""What a night costs after many: `python -m benchmarks.years FOLDER [NIGHTS]`, from the checkout.

Three boards on loopback list 20 ads each, and each night one board swaps an ad. A rerun on the folder goes on.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from jobextract import Workspace
from jobextract.workspace.raw import RawStore
from tests.support.processes import board_job, command_line
from tests.support.server import Server

BOARDS = ("alder", "birch", "cedar")
MERGE_EVERY = 200


def serve(server: Server, night: int) -> None:
    for at, board in enumerate(BOARDS):
        first = 100_000 * at + (night + at) // len(BOARDS) + 1
        jobs = [board_job(board, number) for number in range(first, first + 20)]
        server.on(f"/v1/boards/{board}/jobs", {"jobs": jobs, "meta": {"total": len(jobs)}})


def cost(folder: Path, *arguments: object) -> str:
    process = subprocess.Popen(command_line(folder, "-q", *arguments), stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    return f"{used.ru_utime + used.ru_stime:.1f} s"


def main(folder: Path, nights: int) -> None:
    workspace = Workspace(folder)
    with Server() as server:
        settings = f'[sources.greenhouse]\ntargets = {list(BOARDS)}\nbase_url = "{server.url}"\ndelay = 0\n'
        workspace.store.write("jobextract.toml", settings.encode())
        done = len(RawStore(workspace.store, "greenhouse").files())
        for night in range(done + 1, max(nights, done + 2) + 1):
            serve(server, night)
            if night == 10 or night == max(nights, done + 2):
                workspace.run(workers=1)
                serve(server, night + 1)
                whole, idle, status = cost(folder, "run", "--workers", 1), cost(folder, "merge"), cost(folder, "status")
                files = {
                    top: sum(path.is_file() for path in (folder / top).rglob("*")) for top in ("raw", "cache", "tables")
                }
                print(f"night {night}: run {whole}; merge with nothing new {idle}; status {status}; files {files}")
                continue
            began = time.process_time()
            workspace.download("greenhouse")
            if night % MERGE_EVERY == 0:
                print(f"night {night}: download {time.process_time() - began:.2f} s", flush=True)
                workspace.merge(workers=1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1000)
