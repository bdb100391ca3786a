"""Sends one request once, and reads the reply within the limits of size and time."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from http.cookiejar import DefaultCookiePolicy
from importlib.metadata import version
from urllib.parse import quote

import requests
import urllib3

from jobextract.download.address_guard import Guard, GuardedAdapter, is_unknown_name
from jobextract.download.deadline import Deadline, Overdue, current_deadline
from jobextract.download.failures import DownloadError, Garbled, TooLarge
from jobextract.download.request import Options, Policy, Response, Sink
from jobextract.util.limits import FILE_BYTES, MIB, RECORD_BYTES

AGENT = "jobextract"
REPLY_BYTES = RECORD_BYTES - MIB // 2  # with its headers it must fit a record
DEADLINE_TIMEOUTS = 3  # a try may take this many times `timeout`, and as long again for each further MiB

_CONTENT_RANGE = re.compile(r"bytes (\d{1,20})-(\d{1,20})/(\d{1,20}|\*)")
_CAUSE = re.compile(r"\[Errno -?\d+\] ([\w ]+)|\[SSL: \w+\] ([^('\"]+)")


class NoReply(Exception):
    """The connection failed or broke off."""

    def __init__(self, cause: str, error: Exception) -> None:
        super().__init__(cause)
        self.is_unknown_host = is_unknown_name(error) and not isinstance(error, requests.exceptions.ProxyError)
        self.was_sent = _was_sent(error)


@cache
def user_agent(contact: str | None = None) -> str:
    reach = f"; {quote(contact, safe=' @:/+?=')}" if contact else ""
    return f"{AGENT}/{version('jobextract')} (collects job ads{reach})"


class Session(requests.Session):
    """A session that keeps no cookies, reads no .netrc and follows no redirect."""

    def __init__(self, guard: Guard, policy: Policy) -> None:
        super().__init__()
        self.policy = policy
        self.headers["User-Agent"] = user_agent(policy.contact)
        self.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        self.auth = lambda request: request
        adapter = GuardedAdapter(guard)
        self.mount("http://", adapter)
        self.mount("https://", adapter)

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Report no redirect, since requests would otherwise read its body, whatever the size."""

    def exchange(self, method: str, url: str, options: Options, sink: Sink | None) -> Response:
        """Send the request. Raise `NoReply` or `Garbled` where another try may help, else `DownloadError`."""
        deadline = Deadline(DEADLINE_TIMEOUTS * self.policy.timeout)
        try:
            with deadline:
                return self._exchange(method, url, options, sink)
        except Overdue as error:
            raise NoReply(f"answers too slowly (cut off after {deadline.seconds:g} s)", error) from None

    def _exchange(self, method: str, url: str, options: Options, sink: Sink | None) -> Response:
        headers = dict(options.get("headers", {}))
        if span := options.get("byte_range"):
            headers |= {"Range": f"bytes={span[0]}-{span[0] + span[1] - 1}", "Accept-Encoding": "identity"}
        proxy = self.policy.proxy
        try:
            with self.request(
                method,
                url,
                headers=headers,
                json=options.get("json"),
                data=options.get("data"),
                auth=options.get("auth"),
                proxies={"http": proxy, "https": proxy} if proxy else None,
                timeout=(min(self.policy.timeout, 15), self.policy.timeout),
                stream=True,
                allow_redirects=False,
            ) as answer:
                return Response(
                    url=url,
                    status=answer.status_code,
                    headers={name.lower(): value for name, value in answer.headers.items()},
                    content_type=answer.headers.get("content-type", ""),
                    fetched_at=datetime.now(UTC),
                    body=self._body(answer, span, sink),
                )
        except requests.exceptions.SSLError as error:
            if "CERTIFICATE_VERIFY_FAILED" not in str(error):
                raise NoReply(f"broke off the TLS handshake ({_cause(error)})", error) from None
            raise DownloadError(
                f"has a certificate that is not trusted ({_cause(error)}). If your network has an authority of its "
                "own, name its file in REQUESTS_CA_BUNDLE."
            ) from None
        except requests.exceptions.ProxyError as error:
            raise NoReply(f"cannot be reached through the proxy ({_cause(error)})", error) from None
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError) as error:
            raise NoReply("timed out", error) from None
        except (ValueError, requests.exceptions.InvalidJSONError) as error:
            raise DownloadError(f"cannot be asked ({type(error).__name__}). Check the settings and keys.") from None
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            what = "gave no whole reply" if _was_sent(error) else "cannot be reached"
            raise NoReply(f"{what} ({_cause(error)})", error) from None

    def _body(self, answer: requests.Response, span: tuple[int, int] | None, sink: Sink | None) -> bytes:
        if not 200 <= answer.status_code < 300:
            return b"".join(self._chunks(answer, MIB, cut=True))
        if span:
            length = _range_length(answer, *span)
            body = b"".join(self._chunks(answer, length, cut=True, decode=False))
            if len(body) != length:
                raise Garbled(f"sent {len(body):,} bytes for a range of {length:,}")
            return body
        if sink is None:
            return b"".join(self._chunks(answer, REPLY_BYTES))
        with sink() as file:
            # A range of an encoded file cannot be decoded by itself.
            for chunk in self._chunks(answer, FILE_BYTES, decode=answer.status_code != 206):
                file.write(chunk)
        return b""

    def _chunks(self, answer: requests.Response, limit: int, cut: bool = False, decode: bool = True) -> Iterator[bytes]:
        too_large = TooLarge(f"sends more than the limit of {limit / MIB:,.0f} MiB. Ask for less at a time.")
        if not cut and (answer.raw.length_remaining or 0) > limit:
            raise too_large
        size = 0
        while chunk := answer.raw.read1(MIB, decode_content=decode):
            if (size + len(chunk)) // MIB > size // MIB:
                current_deadline.get().restart()
            size += len(chunk)
            if size > limit and not cut:
                raise too_large
            yield chunk
            if size > limit:
                return


def _range_length(answer: requests.Response, offset: int, length: int) -> int:
    """Check the range before the body is read, since a server that ignores it sends a gigabyte. Return its length."""
    sent = _CONTENT_RANGE.fullmatch(answer.headers.get("content-range", "").strip())
    if answer.status_code != 206 or not sent:
        raise Garbled(f"ignored the byte range (status {answer.status_code})")
    end = offset + length if sent[3] == "*" else min(offset + length, int(sent[3]))
    if (int(sent[1]), int(sent[2])) != (offset, end - 1):
        raise Garbled(f"sent another range than was asked for ({sent[0]})")
    return end - offset


def _was_sent(error: Exception) -> bool:
    """Return False for a failure to connect, which is the only one that requests wraps in a `MaxRetryError`."""
    return not any(isinstance(part, urllib3.exceptions.MaxRetryError) for part in error.args)


def _cause(error: Exception) -> str:
    """Return the operating system's words for an error, without the library names around them."""
    found = _CAUSE.search(str(error))
    return (found[1] or found[2]).strip() if found else "the connection broke off"
