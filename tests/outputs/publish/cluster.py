"""A temporary PostgreSQL cluster that listens only on a socket in its own folder."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

PASSWORD = "hush-7c1e"


def programs():
    """The folder of `initdb`, or None."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class Cluster:
    def __init__(self, folder):
        self.folder = folder

    def url(self, database="postgres", user="owner", password=PASSWORD):
        return f"postgresql://{user}:{password}@{quote(str(self.folder), safe='')}:5432/{database}"


@contextmanager
def cluster():
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory(prefix="pg-", dir="/tmp") as name:  # a socket's path must be short
        folder = Path(name)

        def run(program, *args):
            command = [programs() / program, "-D", folder / "data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        (folder / "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
            shutil.chown(folder / "password", user)
        run("initdb", "-U", "owner", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N")
        settings = f"-c listen_addresses='' -k {folder} -p 5432 -c fsync=off -c autovacuum=off"
        run("pg_ctl", "-w", "-l", folder / "log", "-o", settings, "start")
        try:
            yield Cluster(folder)
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
