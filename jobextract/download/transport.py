"""Makes every network request. It saves nothing; `Recorder` does that for sources.

For a fetch that is no raw data (a register, a webhook, the page behind `add URL`):

    with Transport(named=[url]) as web:
        page = web.get(url)
        web.post(url, json={"text": "3 new jobs"})
        web.request("GET", url, sink=lambda: path.open("wb"))  # a large file
"""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable
from http.client import responses
from typing import Self, Unpack
from urllib.parse import unquote, urljoin, urlsplit

import requests
from protego import Protego

from jobextract.download.address_guard import Guard, host_and_port
from jobextract.download.exchange import AGENT, NoReply, Session
from jobextract.download.failures import DownloadError, Garbled, NoSuchHost, NotAllowed, ReplyLost, StatusError, Stopped
from jobextract.download.pacing import OUTAGES, REFUSALS, CircuitBreaker, RateLimiter, jittered, retry_after
from jobextract.download.request import TRANSIENT_STATUSES, Options, Policy, Response, Sink
from jobextract.download.secrets import Secrets
from jobextract.download.threads import pause
from jobextract.util.progress import log

REDIRECTS = (301, 302, 303, 307, 308)
MAX_REDIRECTS = 10
MAX_BACKOFF = 60.0
MAX_WAIT = 300.0  # a host that asks for more is left until the next run
ROBOTS_BYTES = 500 << 10  # RFC 9309

_HARMLESS = re.compile("accept|if-|content-type|range", re.IGNORECASE)  # headers that another host may see
_REFUSED = "It refuses this client for now: wait some hours, or raise `delay`."
_HINTS = {
    400: "Check the target and the settings.",
    401: "It needs a valid key or token.",
    403: _REFUSED,
    404: "Check the name or address.",
    410: "Check the name or address.",
    422: "Check the name or address.",
    429: _REFUSED,
}


class Transport:
    """Paces, retries and guards requests. Threads may share one.

    `named` are the addresses that the user typed: of private addresses only those can be reached. `secrets` are
    blanked in errors and logs.
    """

    def __init__(self, policy: Policy | None = None, named: Iterable[str] = (), secrets: Iterable[str] = ()) -> None:
        self.policy = policy or Policy()
        self.secrets = Secrets(secrets)
        self._session = Session(Guard(named), self.policy)
        self._limiters: dict[str, RateLimiter] = {}
        self._refusals: dict[str, CircuitBreaker] = defaultdict(lambda: CircuitBreaker(REFUSALS))
        self._outages: dict[str, CircuitBreaker] = defaultdict(lambda: CircuitBreaker(OUTAGES))
        self._robots: dict[str, Protego | DownloadError] = {}
        self._reading_robots: dict[str, threading.Lock] = {}
        self._crawl_delays: dict[str, float] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.close()

    def get(self, url: str, **options: Unpack[Options]) -> Response:
        return self.request("GET", url, **options)

    def post(self, url: str, **options: Unpack[Options]) -> Response:
        return self.request("POST", url, **options)

    def request(self, method: str, url: str, sink: Sink | None = None, **options: Unpack[Options]) -> Response:
        """Return a 2xx or accepted reply, or raise a `DownloadError`. With a `sink`, a 2xx body goes there."""
        url = self._address(url, options)
        for _ in range(MAX_REDIRECTS + 1):
            if options.get("robots", self.policy.robots):
                self._obey_robots(url)
            response = self._retry(method, url, options, sink)
            if 200 <= response.status < 300 or response.status in options.get("accept", ()):
                return response
            if response.status not in REDIRECTS or "location" not in response.headers:
                hint = self._hint(response.status, "Try again later.")
                message = self._about(url, f"{_answered(response)}. {hint}")
                raise StatusError(message, response.status, response.body)
            method, url, options = self._redirected(method, response, options)
        raise DownloadError(self._about(url, "redirects in a circle. Check the address."))

    def _hint(self, status: int, default: str = "") -> str:
        return self.policy.hints.get(status) or _HINTS.get(status, default)

    def _about(self, url: str, what: str) -> str:
        return f"{self.secrets.text(url)[:300]} {self.secrets.text(what)}"

    def _address(self, url: str, options: Options, base: str = "") -> str:
        """Return the URL as it will be sent. A user and password in it move to `options`."""
        prepared = requests.PreparedRequest()
        try:
            url = urljoin(base, url) if base else url
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https"):
                raise ValueError
            if parts.username and not base:
                options["auth"] = (unquote(parts.username), unquote(parts.password or ""))
            bare = url.replace(parts.netloc, parts.netloc.rpartition("@")[2], 1).partition("#")[0]
            prepared.prepare_url(bare, options.pop("params", None))
        except ValueError:
            raise DownloadError(self._about(url, "is no http or https address. Check it.")) from None
        if auth := options.get("auth"):
            self.secrets.add(auth[1] or auth[0])
        return prepared.url or ""

    def _redirected(self, method: str, response: Response, options: Options) -> tuple[str, str, Options]:
        options = options.copy()
        location = response.headers["location"].encode("latin-1", "replace").decode(errors="replace")
        url = self._address(location, options, base=response.url)
        (host, port), (new_host, new_port) = host_and_port(response.url), host_and_port(url)
        same_host = host == new_host and new_port in (port, 443)
        follow = options.get("redirects", self.policy.redirects)
        if follow == "none" or (follow == "host" and not same_host):
            cause = f"redirects to {url[:300]} instead of answering."
            hint = self._hint(response.status, "It may not exist: check the name.")
            raise StatusError(self._about(response.url, f"{cause} {hint}"), response.status)
        if not same_host:  # any header of the caller's may be a credential
            options["auth"] = None
            options["headers"] = {
                name: value for name, value in options.get("headers", {}).items() if _HARMLESS.match(name)
            }
        if method != "GET" and response.status < 307:
            method = "GET"
            options.pop("json", None)
            options.pop("data", None)
        return method, url, options

    def _retry(self, method: str, url: str, options: Options, sink: Sink | None) -> Response:
        """Return the first reply that another try would not change, or the last one."""
        policy, host = self.policy, urlsplit(url).netloc
        name = policy.vendor or host
        limiter = self._limiters.get(name) or self._limiters.setdefault(name, RateLimiter.of(name, policy.connections))
        refusals, outages = self._refusals[name], self._outages[host]
        tries, quota = 0, options.get("quota")
        while True:
            tries += 1
            last = tries > options.get("retries", policy.retries) or bool(quota and not quota.has_room())
            was_sent = True
            wait = jittered(min(policy.backoff * 2 ** min(tries - 1, 20), MAX_BACKOFF))
            try:
                refusals.check()
                outages.check()
                with limiter.turn(max(policy.delay, self._crawl_delays.get(host, 0))):
                    refusals.check()
                    response = self._try(method, url, options, sink)
                    accepted = response.status in options.get("accept", ())
                    asked = retry_after(response.headers.get("retry-after"))
                    limiter.adapt(throttled := not accepted and response.status in policy.throttle_statuses)
                    if accepted or response.status not in policy.retry_statuses:
                        last = True
                    elif asked and asked > MAX_WAIT:
                        cause = f"{name} asks for a pause of {asked / 60:,.0f} minutes. Run again after that."
                        refusals.fail(cause, at_once=True)
                    elif asked or throttled:
                        limiter.hold(wait := max(wait, asked or 0))
            except (NoReply, Garbled) as error:
                cause, was_sent = str(error), not isinstance(error, NoReply) or error.was_sent
                if last or not options.get("retry_lost", True):
                    if isinstance(error, NoReply):
                        outages.fail(f"{host} {cause}, {OUTAGES} times in a row. Check the network and run again.")
                        if error.is_unknown_host:
                            raise NoSuchHost(f"There is no host named {host}. Check the address.") from None
                    failure = ReplyLost if was_sent else DownloadError
                    raise failure(self._about(url, f"{cause}. Try again later.")) from None
            else:
                outages.succeed()
                cause = _answered(response)
                if response.status == 403 and options.get("may_be_barred"):
                    return response
                # Each 403 counts, also one that is retried: a host that goes on sending them has blocked this client.
                if not accepted and (response.status == 403 or (last and response.status == 429)):
                    refusals.fail(f"{name} {cause}, {REFUSALS} times in a row. {self._hint(response.status)}")
                elif last and url.rpartition("/")[2] != "robots.txt":
                    refusals.succeed()
                if last:
                    return response
            (log.warning if wait >= 2 else log.debug)("%s %s; trying again in %.0f s.", host, cause, wait)
            pause(wait)
            if quota and was_sent:
                quota.spend()

    def _try(self, method: str, url: str, options: Options, sink: Sink | None) -> Response:
        try:
            response = self._session.exchange(method, url, options, sink)
        except NotAllowed:
            raise
        except DownloadError as error:
            raise type(error)(self._about(url, str(error))) from None
        if 200 <= response.status < 300 and (verify := options.get("verify")):
            verify(response)
        return response

    def robots(self, url: str) -> Protego:
        """Return the rules in the robots.txt of this URL's site, which is fetched once."""
        parts = urlsplit(url)
        site = f"{parts.scheme}://{parts.netloc}"
        with self._reading_robots.setdefault(site, threading.Lock()):
            if site not in self._robots:
                self._robots[site] = self._read_robots(site)
        rules = self._robots[site]
        if isinstance(rules, DownloadError):
            raise (NoSuchHost if isinstance(rules, NoSuchHost) else DownloadError)(str(rules))
        return rules

    def _obey_robots(self, url: str) -> None:
        rules, parts = self.robots(url), urlsplit(url)
        site = f"{parts.scheme}://{parts.netloc}"
        if parts.path != "/robots.txt" and not rules.can_fetch(url, AGENT):
            raise NotAllowed(self._about(url, "is barred by the site's robots.txt. Ask its owner for access."))
        delay = self._crawl_delays[parts.netloc] = rules.crawl_delay(AGENT) or 0
        if delay > MAX_WAIT:
            raise NotAllowed(f"{site} asks in robots.txt for {delay:,.0f} s between pages. Ask its owner for a feed.")

    def _read_robots(self, site: str) -> Protego | DownloadError:
        """Fetch robots.txt. By RFC 9309 a missing file allows everything, and an unreachable one nothing."""
        absent = frozenset(range(400, 500)) - TRANSIENT_STATUSES
        try:
            response = self.get(f"{site}/robots.txt", robots=False, redirects="any", accept=absent)
        except (NotAllowed, Stopped):
            raise
        except DownloadError as error:
            return error
        text = response.body[:ROBOTS_BYTES].decode("utf-8-sig", "replace")
        return Protego.parse(text if response.status < 300 else "")


def _answered(response: Response) -> str:
    return f"answered {response.status} {responses.get(response.status, '')}".rstrip()
