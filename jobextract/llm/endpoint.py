"""Calls an OpenAI-compatible chat endpoint."""

from typing import Any, Self
from urllib.parse import urlsplit

import msgspec

from jobextract.download.failures import DownloadError, ReplyLost, StatusError, Stopped, TooLarge
from jobextract.download.request import Policy, Response
from jobextract.download.transport import Transport
from jobextract.llm.budget import Budget, Tokens
from jobextract.llm.settings import KEY_NAME, ModelSettings
from jobextract.source import Json
from jobextract.util.errors import JobextractError
from jobextract.util.lenient_json import decode_json

BUSY = frozenset({429, 502, 503, 529})  # nothing was computed, so nothing is billed
BUSY_RETRIES = 5
BACKOFF = 2.0
FRAMING_TOKENS = 100  # what a chat template adds
MAX_BYTES_PER_TOKEN = 12  # a bill of fewer tokens than that is not believed
REPLY_CHARS = 200_000
HINTS = {
    401: f"Check the key in {KEY_NAME}, or in the variable that `key_name` names.",
    402: "Check the account's balance.",
    403: "Check the key's permissions.",
    404: "Check `base_url`, which often ends in /v1, and `model`.",
    405: "Check `base_url`, which often ends in /v1.",
}


class EndpointDown(JobextractError):
    """The endpoint would fail for any text, so the call does not count as an attempt for this one."""


class CallFailed(JobextractError):
    """This call gave no answer; another may."""


class Completion(msgspec.Struct):
    content: str
    tokens: Tokens
    cut_off: bool


class Endpoint:
    """A chat client that retries only calls that cost nothing. Threads may share one."""

    def __init__(self, settings: ModelSettings, key: str | None) -> None:
        self.settings = settings
        self.budget = Budget(settings)
        self.url = settings.base_url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        policy = Policy(
            delay=0,
            connections=settings.concurrency,
            retries=BUSY_RETRIES,
            backoff=BACKOFF,
            retry_statuses=BUSY,
            throttle_statuses=BUSY,
            timeout=settings.timeout,
            redirects="none",
        )
        self._web = Transport(policy, named=[self.url], secrets=[key or ""])
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._max_tokens_field = settings.max_tokens_field or _likely_max_tokens_field(self.url)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._web.close()

    def complete(self, messages: list[Json], schema: Json) -> Completion:
        settings = self.settings
        body: Json = {"model": settings.model, "messages": messages}
        if settings.response_format != "none":
            body["response_format"] = {"type": settings.response_format}
        if settings.response_format == "json_schema":
            body["response_format"]["json_schema"] = {"name": "answer", "strict": True, "schema": schema}
        with self.budget.holding(most_tokens(messages, schema, settings)) as bill:
            reply = self._send(body | settings.request, bill)
            return self._completion(reply, bill, prompt_bytes(messages))

    def _send(self, body: Json, bill: Tokens) -> Response:
        field = self._max_tokens_field
        limited = body | {field: self.settings.max_tokens}
        try:
            # A 403 is not left to the transport's circuit breaker, whose hint would be about `delay`.
            return self._web.post(self.url, json=limited, headers=self._headers, may_be_barred=True, retry_lost=False)
        except StatusError as error:
            is_guess = field == "max_tokens" and not self.settings.max_tokens_field
            if is_guess and error.status == 400 and b"max_completion_tokens" in error.body:
                self._max_tokens_field = "max_completion_tokens"  # OpenAI's models, behind Azure or a gateway
                return self._send(body, bill)
            if error.status < 500 or error.status in BUSY:
                bill.input = bill.output = 0
            raise self._refusal(error) from None
        except DownloadError as error:
            if isinstance(error, ReplyLost | TooLarge):
                raise CallFailed(str(error)) from None
            if not getattr(error.__context__, "was_sent", False):  # a lost reply may trip the circuit breaker
                bill.input = bill.output = 0
            hint = "" if isinstance(error, Stopped) else " Check `base_url`, and that the server runs."
            raise EndpointDown(f"{error}{hint}") from None

    def _refusal(self, error: StatusError) -> JobextractError:
        if error.status < 400:  # a redirect
            return EndpointDown(f"{error} Check `base_url`.")
        said = " ".join(self._web.secrets.text(error.body.decode(errors="replace")).split())[:200]
        problem = f"{self._web.secrets.text(self.url)} answered {error.status} ({said})."
        hint = "Run again later, or lower `concurrency`." if error.status in BUSY else HINTS.get(error.status)
        return EndpointDown(f"{problem} {hint}") if hint else CallFailed(problem)

    def _completion(self, reply: Response, bill: Tokens, sent_bytes: int) -> Completion:
        try:
            body = decode_json(self._web.secrets.bytes(reply.body))
            choice = body["choices"][0]
            content = choice["message"].get("content") or ""
            if isinstance(content, list):
                content = "".join(part.get("text", "") for part in content)
            content = (content + "")[:REPLY_CHARS]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise CallFailed(f"{self._web.secrets.text(self.url)} sent no chat completion. Check `base_url`.") from None
        used = _usage(body.get("usage"))
        if used and used.input * MAX_BYTES_PER_TOKEN >= sent_bytes:
            bill.input, bill.output = used.input, max(used.output, len(content) // MAX_BYTES_PER_TOKEN)
        return Completion(content, bill, choice.get("finish_reason") == "length")


def prompt_bytes(messages: list[Json]) -> int:
    return sum(len(message["content"].encode(errors="replace")) for message in messages)


def most_tokens(messages: list[Json], schema: Json, settings: ModelSettings) -> Tokens:
    """Return the most tokens that a call can be billed for. No token is shorter than a byte."""
    schema_bytes = len(msgspec.json.encode(schema)) if settings.response_format == "json_schema" else 0
    return Tokens(prompt_bytes(messages) + schema_bytes + FRAMING_TOKENS, settings.max_tokens)


def _usage(usage: Any) -> Tokens | None:
    try:
        sent, received = int(usage["prompt_tokens"]), int(usage["completion_tokens"])
        return Tokens(sent, max(received, int(usage.get("total_tokens") or 0) - sent))  # some count thinking only there
    except (TypeError, KeyError, ValueError):
        return None


def _likely_max_tokens_field(url: str) -> str:
    """Return the name for the limit on an answer. Other servers may ignore OpenAI's new one, and the limit with it."""
    return "max_completion_tokens" if urlsplit(url).hostname == "api.openai.com" else "max_tokens"
