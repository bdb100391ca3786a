"""Tells a service's real reply from anything else that came with status 200."""

from collections.abc import Callable, Collection

from jobextract.download.failures import DownloadError, WrongShape
from jobextract.download.secrets import Secrets
from jobextract.schema import Reply
from jobextract.schema.contracts import Downloader
from jobextract.util.errors import Skip


def check_shape(
    source: Downloader, reply: Reply, expect: Callable[[Reply], object] | None, secrets: Secrets
) -> Collection[str | int]:
    """Read the reply as the next stage will, and return the ids that it lists."""
    if not 200 <= reply.status < 300:
        return ()
    try:
        if expect and not expect(reply):
            raise ValueError("not the expected content")
        if reply.role == "listing" and source.lists_ids():
            return set(source.listed(reply))
        if reply.role != "other" and source.is_api:
            next(iter(source.extract(reply)), None)
    except Skip:
        pass
    except DownloadError:
        raise
    except Exception as error:
        kind = reply.content_type.partition(";")[0] or "something"
        cause = secrets.text(f"{type(error).__name__}: {error}")[:200]
        raise WrongShape(
            f"{secrets.text(reply.url)[:300]} answered with {kind} of the wrong shape ({cause}). Earlier data stands. "
            "Try again later; if it lasts, the service has changed."
        ) from None
    return ()
