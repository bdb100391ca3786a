import os
import signal

import pytest

from tests.support.processes import command_line, ended, started, wait_for
from tests.support.server import Answer


@pytest.mark.parametrize("command", [("run",), ("run", "greenhouse", "quennell"), ("sources", "--check")], ids=" ".join)
def test_ctrl_c_ends_a_request_whose_header_trickles_in(server, tmp_path, command):
    server.on("/*", Answer(trickle=b"HTTP/1.1 200 OK\r\nX-Slow: "))
    settings = f'targets = ["quennell"]\nbase_url = "{server.url}"\ntimeout = 3600\n'
    (tmp_path / "jobextract.toml").write_text(f"[sources.greenhouse]\n{settings}")
    with started(command_line(tmp_path, *command)) as process:
        wait_for(lambda: server.requests, process)
        os.killpg(process.pid, signal.SIGINT)
        assert ended(process)[0] == 130
    assert len(server.requests) == 1
