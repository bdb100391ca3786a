"""Every benchmark that needs only ../shared, in turn: `python -m benchmarks [NAME...]`.

`api`, `site`, `publish` and `years` take a workspace; their docstrings say how to run them.
"""

import subprocess
import sys

NAMES = ("parse", "run", "scale", "download", "dates", "pay", "place", "derive", "merge", "sponsors")

for name in sys.argv[1:] or NAMES:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
