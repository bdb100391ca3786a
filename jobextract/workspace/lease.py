"""Implements a lock in S3: one object, changed only by conditional writes, which its holder keeps renewing.

Its age is read from the store's own clock, so the machines' clocks need not agree.
"""

import errno
import secrets
import threading
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, Self

from jobextract.util.errors import MachineError
from jobextract.util.progress import log
from jobextract.workspace.bucket import Bucket

RENEW_SECONDS = 3.0
LAPSE_SECONDS = 30.0  # unrenewed for so long, it may be taken
POLL_SECONDS = 0.5
_LOST_RACE = ("PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey")


class Held(Exception):
    """A live process has the lease."""


class Lease:
    def __init__(self, store: Bucket, name: str) -> None:
        self._store = store
        self._bucket, _, self._key = f"{store.root}/{name}".partition("/")
        self._holder = secrets.token_hex(16)
        self._etag = ""
        self._renewed_at = 0.0  # by the wall clock, which also runs while a machine sleeps
        self._lock = threading.Lock()
        self._over = threading.Event()

    def __enter__(self) -> Self:
        self._take()
        if self._put(self._fresh(), IfNoneMatch="*"):
            self._put("", IfMatch=self._etag)
            raise MachineError(
                f"{self._store}: the store ignores conditional writes, so two runs could write at once. "
                "Upgrade it, or keep the workspace in a folder."
            )
        self._store.before_writing = self._check
        threading.Thread(target=self._keep_renewing, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._over.set()
        self._store.before_writing = lambda: None
        with self._lock, suppress(MachineError):  # else it lapses
            self._put("", IfMatch=self._etag)

    def _take(self) -> None:
        if self._put(self._fresh(), IfNoneMatch="*"):
            return
        first, told = self._ask("head_object"), False
        found = first
        while found and first and found["ContentLength"]:  # an empty one was given back
            if found["ETag"] != first["ETag"]:
                raise Held
            now = parsedate_to_datetime(found["ResponseMetadata"]["HTTPHeaders"]["date"])
            age = (now - found["LastModified"]).total_seconds()
            if age > LAPSE_SECONDS:
                break
            if age > 2 * RENEW_SECONDS and not told:
                log.info("The last writer seems to have died. Its lease lapses in %.0f s.", LAPSE_SECONDS - age)
                told = True
            time.sleep(POLL_SECONDS)
            found = self._ask("head_object")
        if not self._put(self._fresh(), **({"IfMatch": found["ETag"]} if found else {"IfNoneMatch": "*"})):
            raise Held

    def _keep_renewing(self) -> None:
        while not self._over.wait(RENEW_SECONDS):
            with suppress(MachineError):  # `_check` tells, if it matters
                self._renew()

    def _check(self) -> None:
        """Raise if the lease is lost, so that a stalled process does not write beside the one that took over."""
        if not 0 <= time.time() - self._renewed_at < LAPSE_SECONDS / 2:
            self._renew()

    def _renew(self) -> None:
        with self._lock:
            if self._over.is_set() or self._put(self._fresh(), IfMatch=self._etag):
                return
            # The reply to an earlier renewal may have been lost.
            found = self._ask("head_object")
            ours = found and found["Metadata"].get("holder") == self._holder
            if not (found and ours and self._put(self._fresh(), IfMatch=found["ETag"])):
                raise MachineError(
                    f"Another jobextract took over {self._store} while this one was stalled. Finished work is kept: "
                    "wait for that run to end."
                )

    def _fresh(self) -> str:
        """Return new content for the lease, since each write must change the ETag."""
        return secrets.token_hex(16)

    def _put(self, content: str, **condition: str) -> bool:
        began = time.time()
        done = self._ask("put_object", Body=content.encode(), Metadata={"holder": self._holder}, **condition)
        if done:
            self._etag, self._renewed_at = done["ETag"], began
        return bool(done)

    def _ask(self, method: str, **arguments: Any) -> dict[str, Any] | None:
        """Make a request, and return None if the object is absent or the condition fails."""
        with suppress(FileNotFoundError), self._store.asking():
            try:
                return dict(self._store.fs.call_s3(method, Bucket=self._bucket, Key=self._key, **arguments))
            except OSError as error:
                code = getattr(error.__cause__, "response", {}).get("Error", {}).get("Code")
                if code not in _LOST_RACE and error.errno != errno.EEXIST:
                    raise
        return None
