"""Runs shard functions on the workers of a Dask scheduler."""

import logging
import pickle
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cache
from itertools import islice
from typing import Any, Self

from msgspec import Struct

from jobextract.pipeline.cache_keys import core_key, key_of, source_key
from jobextract.pipeline.shards import STAGES
from jobextract.pipeline.workers import Result, Task, Workers
from jobextract.util.errors import JobextractError, MachineError, UsageError
from jobextract.util.progress import log
from jobextract.workspace.bucket import NO_EXTRA
from jobextract.workspace.finding import store_at
from jobextract.workspace.store import Store

CONNECT_SECONDS = 10
TASKS_AHEAD = 4096  # a task is a few hundred bytes, and a long queue tells a cluster that scales itself to grow
TOKEN = "cache/run-token"
SAME_CODE = "Install this release, and the same plug-ins, on the scheduler and every worker, and restart them."


class Terms(Struct, frozen=True):
    """What a worker must share with the coordinating process."""

    workspace: str
    token: bytes  # which that process has just written there
    code: str


class Cluster(Workers):
    """The workers of a Dask scheduler. Only the holder of the workspace's lock may use them."""

    def __init__(self, address: str, store: Store) -> None:
        super().__init__()
        self.address, self.store = address, store
        self._terms = Terms(str(store), secrets.token_hex(16).encode(), _code())
        self._client: Any = None

    def __enter__(self) -> Self:
        try:
            import distributed
        except ImportError:
            raise JobextractError(f"--scheduler {NO_EXTRA}") from None
        with ExitStack() as stack:
            chatter = logging.getLogger("distributed.client")  # it logs a traceback of what we tell in a line
            chatter.addFilter(_never)
            stack.callback(chatter.removeFilter, _never)
            try:
                self._client = _connect(distributed, self.address)
            except (ValueError, TypeError):
                raise UsageError(f"{self.address} is no scheduler's address. Write it as tcp://HOST:8786.") from None
            except ImportError:  # as Dask tells of a version that does not fit
                raise MachineError(f"The scheduler at {self.address} runs other code. {SAME_CODE}") from None
            except Exception:  # another service's greeting, read as a message, fails in many ways
                raise MachineError(
                    f"No Dask scheduler answers at {self.address}. Check the address: a scheduler's port is "
                    "usually 8786, and 8787 is its dashboard."
                ) from None
            stack.callback(self._client.close)  # the scheduler then drops our tasks
            self.store.write(TOKEN, self._terms.token)
            self._check_workers()
            self._closing = stack.pop_all()
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self._closing.close()
        with suppress(OSError, MachineError):
            self.store.remove(TOKEN)

    def _check_workers(self) -> None:
        """Check the workers' code before any download. Each task checks again, for the workers that join later."""
        answers = self._client.run(_check, self._terms, on_error="return")
        for address, error in answers.items():
            if error is not None:
                cause = error if isinstance(error, JobextractError) else f"A worker cannot load jobextract. {SAME_CODE}"
                raise MachineError(f"{address}: {cause}")
        if not answers:
            log.warning("%s has no workers yet; the run will wait for one.", self.address)

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        import cloudpickle
        from distributed import KilledWorker

        waiting, running = iter(tasks), deque[Any]()
        try:
            while True:
                if len(running) <= TASKS_AHEAD // 2 and (batch := list(islice(waiting, TASKS_AHEAD // 2))):
                    # As bytes, so that a worker checks its code before it loads a source.
                    calls = [cloudpickle.dumps((function, task, _source_code(task))) for task in batch]
                    running.extend(self._client.map(_call, calls, terms=self._terms, pure=False))
                if not running:
                    return
                done, outcome = running.popleft().result()
                if not done:
                    raise outcome
                yield outcome
        except KilledWorker:
            raise JobextractError(
                "Workers keep dying of one shard, perhaps for want of memory. Finished work is kept: "
                "give them more, and run again."
            ) from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise MachineError(
                f"The scheduler at {self.address} was lost. Finished work is kept: start it and run again."
            ) from None
        finally:
            if running and self._client.status == "running":
                self._client.cancel(list(running))


def _connect(distributed: Any, address: str) -> Any:
    """Connect with a timeout of our own. Dask's ends when the port opens, so another service would hang it."""

    class Client(distributed.Client):  # type: ignore[misc]
        def start(self, **options: Any) -> None:
            try:
                super().start(callback_timeout=CONNECT_SECONDS, **options)
            except BaseException:
                self.close()
                raise

    return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)


def _never(record: logging.LogRecord) -> bool:
    return False


def _code() -> str:
    """Hash this machine's code. A worker's must equal the coordinator's, or its shards would pass for current."""
    return key_of([core_key(stage) for stage in STAGES])


def _source_code(task: object) -> str | None:
    source = getattr(task, "source", None)
    return source and source_key(source, "normalise")


@cache
def _check(terms: Terms) -> None:
    if _code() != terms.code:
        raise MachineError(f"A worker runs other code or word lists than this process. {SAME_CODE}")
    if store_at(terms.workspace).read(TOKEN) != terms.token:
        raise MachineError(
            f"A worker cannot see {terms.workspace}. Use -w s3://BUCKET/PATH with the same store on every machine, "
            "or a folder that all mount at the same path."
        )


def _call(call: bytes, terms: Terms) -> tuple[bool, Any]:
    """Run a task and return its failure, so that it can be told from a failure of the cluster."""
    try:
        _check(terms)
        try:
            function, task, source_code = pickle.loads(call)
        except (ImportError, AttributeError) as error:
            raise MachineError(f"A worker lacks a source ({error}). {SAME_CODE}") from None
        if _source_code(task) != source_code:
            raise MachineError(f"A worker has other code for the source {task.source.name}. {SAME_CODE}")
        return True, _ONE_THREAD.submit(function, task).result()
    except Exception as error:
        return False, error


# The shard functions hold the interpreter's lock and share caches, so a worker's threads take turns.
_ONE_THREAD = ThreadPoolExecutor(1)
