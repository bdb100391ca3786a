"""Calls to an OpenAI-compatible chat endpoint."""

import threading
import time
from typing import Any, Self

import msgspec
from urllib3.exceptions import ProtocolError, ReadTimeoutError

from jobextract.download.failures import DownloadError, Stopped
from jobextract.download.pacing import jittered, pause, retry_after
from jobextract.download.request import Policy, Response
from jobextract.download.transport import LONGEST_WAIT, Transport
from jobextract.llm.enrich.budget import Budget, Tokens
from jobextract.llm.settings import KEY_NAME, ModelSettings
from jobextract.source import Json
from jobextract.util.errors import JobextractError

BUSY = (429, 502, 503, 529)  # nothing was computed, so nothing is billed
BUSY_TRIES = 6
FIRST_WAIT = 2.0
FRAMING_TOKENS = 100  # what a chat template adds
MOST_BYTES_A_TOKEN = 12  # a bill of fewer tokens than that is not believed
REPLY_CHARS = 200_000
WAYS_OUT = {
    401: f"Check the key in {KEY_NAME}, or in the variable that `key_name` names.",
    402: "Check the account's balance.",
    403: "Check the key's permissions.",
    404: "Check `base_url`, which often ends in /v1, and `model`.",
    405: "Check `base_url`, which often ends in /v1.",
}


class EndpointDown(JobextractError):
    """No text would fare better, so this is no attempt of the one at hand."""


class CallFailed(JobextractError):
    """This call gave no answer; another may."""


class Completion(msgspec.Struct):
    content: str
    tokens: Tokens
    cut_off: bool


class Endpoint:
    """Threads may share one. It retries only calls that cost nothing, which is why the transport retries none."""

    def __init__(self, settings: ModelSettings, key: str | None) -> None:
        self.settings = settings
        self.budget = Budget(settings)
        self.url = settings.base_url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        policy = Policy(
            delay=0, connections=settings.concurrency, retries=0, timeout=settings.timeout, redirects="none"
        )
        self._web = Transport(policy, named=[self.url], secrets=[key or ""])
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._closed = threading.Event()
        self._not_before = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._closed.set()
        self._web.close()

    def complete(self, messages: list[Json], schema: Json) -> Completion:
        settings = self.settings
        body: Json = {"model": settings.model, "messages": messages, settings.max_tokens_field: settings.max_tokens}
        if settings.response_format != "none":
            body["response_format"] = {"type": settings.response_format}
        if settings.response_format == "json_schema":
            body["response_format"]["json_schema"] = {"name": "answer", "strict": True, "schema": schema}
        with self.budget.holding(most_tokens(messages, schema, settings)) as bill:
            reply = self._send(body | settings.request, bill)
            return self._completion(reply, bill, prompt_bytes(messages))

    def _send(self, body: Json, bill: Tokens) -> Response:
        for tries in range(BUSY_TRIES):
            while (wait := self._not_before - time.monotonic()) > 0:
                pause(wait, self._closed)
            try:
                reply = self._web.post(self.url, json=body, headers=self._headers, accept=range(400, 600))
            except DownloadError as error:
                if _was_sent(error):
                    raise (EndpointDown if isinstance(error, Stopped) else CallFailed)(str(error)) from None
                bill.input = bill.output = 0
                raise EndpointDown(f"{error} Check `base_url`, and that the server runs.") from None
            if reply.status < 300:
                return reply
            wait = retry_after(reply.headers.get("retry-after")) or jittered(FIRST_WAIT * 2**tries)
            if reply.status not in BUSY or wait > LONGEST_WAIT or tries == BUSY_TRIES - 1:
                break
            self._not_before = max(self._not_before, time.monotonic() + wait)
        if reply.status < 500 or reply.status in BUSY:
            bill.input = bill.output = 0
        said = " ".join(self._web.secrets.text(reply.body.decode(errors="replace")).split())[:200]
        problem = f"{self._web.secrets.text(self.url)} answered {reply.status} ({said})."
        if reply.status in BUSY:
            raise EndpointDown(f"{problem} Run again later, or lower `concurrency`.")
        if reply.status in WAYS_OUT:
            raise EndpointDown(f"{problem} {WAYS_OUT[reply.status]}")
        raise CallFailed(problem)

    def _completion(self, reply: Response, bill: Tokens, sent_bytes: int) -> Completion:
        try:
            body = msgspec.json.decode(self._web.secrets.bytes(reply.body))
            choice = body["choices"][0]
            content = choice["message"].get("content") or ""
            if isinstance(content, list):
                content = "".join(part.get("text", "") for part in content)
            content = (content + "")[:REPLY_CHARS]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise CallFailed(f"{self._web.secrets.text(self.url)} sent no chat completion. Check `base_url`.") from None
        used = _usage(body.get("usage"))
        if used and used.input * MOST_BYTES_A_TOKEN >= sent_bytes:
            bill.input, bill.output = used.input, max(used.output, len(content) // MOST_BYTES_A_TOKEN)
        return Completion(content, bill, choice.get("finish_reason") == "length")


def prompt_bytes(messages: list[Json]) -> int:
    return sum(len(message["content"].encode(errors="replace")) for message in messages)


def most_tokens(messages: list[Json], schema: Json, settings: ModelSettings) -> Tokens:
    """No token is shorter than a byte."""
    schema_bytes = len(msgspec.json.encode(schema)) if settings.response_format == "json_schema" else 0
    return Tokens(prompt_bytes(messages) + schema_bytes + FRAMING_TOKENS, settings.max_tokens)


def _usage(usage: Any) -> Tokens | None:
    try:
        sent, received = int(usage["prompt_tokens"]), int(usage["completion_tokens"])
        return Tokens(sent, max(received, int(usage.get("total_tokens") or 0) - sent))  # some count thinking only there
    except (TypeError, KeyError, ValueError):
        return None


def _was_sent(error: BaseException | None) -> bool:
    """Whether the endpoint may have done the work, and billed it. The transport keeps the cause as the context."""
    if isinstance(error, DownloadError) and type(error.__context__) is DownloadError:  # too large, or too slow
        return error.__context__.__context__ is None
    while error and not isinstance(error, ProtocolError | ReadTimeoutError):
        error = error.__context__
    return error is not None
