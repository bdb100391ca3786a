"""Fuzz one parser with atheris: `python -m tests.fuzz.run TARGET FOLDER [CPU_SECONDS]`.

It goes on after a finding, saves one input in FOLDER for each line that raised or stalled, and then ends with status 1.
"""

import json
import os
import signal
import sys
import time
import traceback
from pathlib import Path

STALL_SECONDS = 3  # of CPU
LONGEST_INPUT = 4096
# What coverage alone is slow to find: odd digits and letters, huge numbers, half an emoji, deep nesting.
TOKENS = [
    *("²", "٣", "①", "½", "İ", "ß", "ﬁ", "\u2028", "\xa0", "\\ud83d", "&#xd83d;", "1e999", "NaN", "9" * 30, "9" * 400),
    *("null", "true", "[]", "{}", "[" * 300, "<b>" * 200, " " * 500, "http://[", "0000", "9999", "-1"),
]


class Stall(BaseException):
    pass


def stalled(*_):
    raise Stall


def main(name, folder, seconds="60"):
    import atheris  # here, because pytest imports this file in search of doctests

    corpus = Path(folder, name)
    corpus.mkdir(parents=True, exist_ok=True)
    words = Path(folder, "tokens.dict")
    words.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in token.encode()) + '"\n' for token in TOKENS))
    with atheris.instrument_imports(include=["jobextract"]):
        from tests.fuzz.targets import TARGETS, seeds

        for number, seed in enumerate(seeds(name)):
            TARGETS[name](seed)  # modules load on first use
            (corpus / f"seed-{number}").write_bytes(seed)
    findings, runs, end = {}, 0, time.process_time() + float(seconds)

    def run(data):
        nonlocal runs
        runs += 1
        signal.setitimer(signal.ITIMER_VIRTUAL, STALL_SECONDS)
        try:
            TARGETS[name](data)
        except (Exception, Stall) as error:
            frame = [frame for frame in traceback.extract_tb(error.__traceback__) if "site-packages" not in frame[0]]
            where = frame[-2 if isinstance(error, Stall) else -1]
            kind = f"{type(error).__name__}-{Path(where.filename).stem}-{where.lineno}"
            if kind not in findings:
                findings[kind] = f"{where.filename}: {error!r:.200}"
                Path(folder, f"{name}-{kind}").write_bytes(data)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if time.process_time() > end:
            print(json.dumps({"target": name, "executions": runs, "findings": findings}), flush=True)
            os._exit(bool(findings))  # libFuzzer has no limit on CPU time

    signal.signal(signal.SIGVTALRM, stalled)
    options = [f"-max_len={LONGEST_INPUT}", f"-dict={words}", f"-artifact_prefix={folder}/", "-len_control=0"]
    atheris.Setup([sys.argv[0], str(corpus), *options], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
