"""Reads named API keys, limits their request rates, and logs their use."""

import hashlib
import hmac
import json
import logging
import math
import re
from collections import deque
from collections.abc import Sequence
from datetime import UTC, datetime
from logging.handlers import TimedRotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path

from jobextract.util.errors import UsageError
from jobextract.workspace.store import Store

VARIABLE = "JOBEXTRACT_API_KEYS"
PER_MINUTE = 600
LOG_DAYS = 90
HOW = (
    f"Set {VARIABLE} to name:key or name:key:requests-a-minute, with commas between several. "
    "A key is 16 or more characters without a colon, comma or space, as `openssl rand -hex 24` makes."
)

_ENTRY = re.compile(r"([\w.@-]{1,64}):((?:(?!:)[!-~]){16,})(?::([1-9][0-9]{0,8}))?")


class Key:
    """An API key and its recent requests. Only the secret's hash is kept, so nothing can print the secret."""

    def __init__(self, name: str, secret: str, per_minute: int = PER_MINUTE) -> None:
        self.name, self.digest, self.per_minute = name, _digest(secret), per_minute
        self._uses: deque[float] = deque()

    def spend(self, now: float) -> int:
        """Count a request and return 0, or return the seconds until one is allowed."""
        while self._uses and self._uses[0] <= now - 60:
            self._uses.popleft()
        if len(self._uses) >= self.per_minute:
            return max(1, math.ceil(self._uses[0] + 60 - now))
        self._uses.append(now)
        return 0

    @property
    def remaining(self) -> int:
        return self.per_minute - len(self._uses)


def read_keys(text: str) -> list[Key]:
    keys: list[Key] = []
    for number, entry in enumerate(filter(None, map(str.strip, re.split(r"[,\n]", text))), 1):
        # By number: any part of a mistyped entry may be the secret.
        if not (found := _ENTRY.fullmatch(entry)):
            raise UsageError(f"Entry {number} of {VARIABLE} cannot be read. {HOW}")
        if find_key(keys, found[2]):
            raise UsageError(f"Entry {number} of {VARIABLE} repeats an earlier key. Give each entry its own.")
        keys.append(Key(found[1], found[2], int(found[3] or PER_MINUTE)))
    return keys


def find_key(keys: Sequence[Key], secret: str) -> Key | None:
    """Return the key that has this secret, or None. The comparison takes constant time."""
    digest = _digest(secret)
    matches = [key for key in keys if hmac.compare_digest(key.digest, digest)]
    return matches[0] if matches else None


def _digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()


class UsageLog:
    """Logs each request as a JSON line, in a new file each day."""

    def __init__(self, store: Store) -> None:
        folder = Path(store.url("logs")) if store.is_local else user_log_path("jobextract")
        folder.mkdir(parents=True, exist_ok=True)
        self._file = TimedRotatingFileHandler(folder / "api.log", "midnight", backupCount=LOG_DAYS, utc=True)

    def write(self, name: str, endpoint: str | None, status: int) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        line = json.dumps({"time": now, "key": name, "endpoint": endpoint, "status": status})
        self._file.handle(logging.makeLogRecord({"msg": line}))
