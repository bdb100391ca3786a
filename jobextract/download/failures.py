"""Defines the errors of a request. Each message gives the URL, the cause and a hint, without secrets."""

from jobextract.util.errors import JobextractError


class DownloadError(JobextractError):
    """A request failed for good. A source may raise one itself to give a target's cause in its own words."""


class StatusError(DownloadError):
    """The reply had a status that the caller did not accept, or was a redirect that was not followed."""

    def __init__(self, message: str, status: int, body: bytes = b"") -> None:
        super().__init__(message)
        self.status = status
        self.body = body  # may hold secrets


class ReplyLost(DownloadError):
    """The request reached the service, and no usable reply came back."""


class NoSuchHost(DownloadError):
    """The host's name does not exist, although other names could be looked up."""


class WrongShape(DownloadError):
    """The reply is not what the service normally sends, such as a maintenance page with status 200."""


class TooLarge(DownloadError):
    """The reply is over the size limit. A source may catch this and ask for less at a time."""


class RepeatedPage(DownloadError):
    """A listing gave a page that it had given before."""


class NotAllowed(DownloadError):
    """robots.txt bars the address, or it is a private one that the user did not name."""


class Stopped(DownloadError):
    """The host is asked no more in this run: it kept refusing, or cannot be reached."""


class Garbled(Exception):
    """Raised by a request's `verify`: the reply is not the one asked for, and another try may do better."""


class Interrupted(BaseException):
    """Ends a worker thread after Ctrl-C. Like `KeyboardInterrupt`, it passes `except Exception`."""
