"""Posts the digest to a Slack-style webhook. Its address is all that it takes to post there, so it is a secret."""

import html
import re

from jobextract.download.failures import DownloadError, StatusError
from jobextract.pipeline.config import Config, NightlySettings
from jobextract.pipeline.run_record import RunRecord
from jobextract.util.progress import log

VARIABLE = "JOBEXTRACT_WEBHOOK_URL"
TIMEOUT = 10
RETRIES = 2
BACKOFF = 0.5
MOST_CHARS = 3500  # Slack advises 4,000 at most


def post_digest(config: Config, record: RunRecord, settings: NightlySettings) -> None:
    """Post the digest if a webhook is set. A failure is only a warning."""
    all_is_well = record.outcome == "ok" and not record.killed_before
    if settings.post == "never" or (settings.post == "problems" and all_is_well):
        return
    if (url := (config.secret(VARIABLE) or "").strip()) and (cause := _post(url, record.digest)):
        log.warning("The digest was not posted: the webhook %s. Check %s.", cause, VARIABLE)


def as_slack_text(text: str) -> str:
    """Escape links, mentions and markup. The invisible space is for the services that copy Slack's API.

    >>> as_slack_text("<!channel> R&D @here")
    '&lt;!channel&gt; R&amp;D @\\u200bhere'
    """
    return html.escape(text[:MOST_CHARS], quote=False).replace("@", "@\u200b").replace("](", "]\u200b(")


def _post(url: str, text: str) -> str | None:
    """Post the text, and return the cause of any failure in words that hold no part of the address."""
    from jobextract.download.request import Policy
    from jobextract.download.transport import Transport

    if not (parts := re.fullmatch(r"https?://([^/?#\s]+)(\S*)", url, re.IGNORECASE)):
        return "has no http or https address"
    secrets = [url, parts[1], *(part for part in re.split("[/?&=]", parts[2]) if len(part) >= 8), parts[2][1:]]
    policy = Policy(delay=0, retries=RETRIES, backoff=BACKOFF, timeout=TIMEOUT, redirects="none")
    message = {"text": as_slack_text(text), "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
    try:
        with Transport(policy, [url], secrets) as web:
            web.post(url, json=message)
    except StatusError as error:
        return f"answered {error.status}"
    except DownloadError:
        return "could not be reached"
    return None
