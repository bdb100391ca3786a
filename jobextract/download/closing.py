"""Decides whether a listing may close the ads that it lacks. A sudden mass loss must be seen twice."""

from datetime import UTC, datetime
from functools import cached_property

from jobextract.download.history import History, Page
from jobextract.schema.contracts import Downloader
from jobextract.schema.excerpt import listed_ids
from jobextract.schema.reply import ListingSummary

GONE_STATUSES = (404, 410)
FEWEST_TO_HALVE = 10  # ads; a smaller board is doubted only when it empties
RUNS_TO_CONFIRM_404 = 3


class PastListings:
    """A target's last listing that closed ads, and a later one that was held back."""

    def __init__(self, source: Downloader, history: History, target: str) -> None:
        self._source, self._history = source, history
        self.state = history.listings(target)

    @cached_property
    def accepted_ids(self) -> set[str]:
        return self._ids(self.state.accepted)

    @property
    def is_gone(self) -> bool:
        """Return True if the board was not found in so many runs that this is no longer news."""
        return self.state.not_found >= RUNS_TO_CONFIRM_404

    def means_no_board(self, status: int) -> bool:
        """Return True if a listing's status says that the board is deleted. A doubtful one counts once a day."""
        if status in self._source.doubtful_statuses:
            return self.is_gone or self.state.judged_on < datetime.now(UTC).date()
        return status in (*GONE_STATUSES, *self._source.no_board_statuses)

    def judge_lost_host(self) -> ListingSummary | None:
        """Return the summary for a board whose own host does not exist. It counts once a day, and closes nothing."""
        if self.is_gone or self.state.judged_on >= datetime.now(UTC).date():
            return None
        return ListingSummary(False, [], not_found=self.state.not_found + 1)

    def judge(self, pages: list[str], listed: set[str]) -> tuple[ListingSummary, str]:
        """Return the summary of a whole listing and, if it must not close anything yet, the reason."""
        if self.state.held is None and set(pages) == {page.digest for page in self.state.accepted}:
            return ListingSummary(True, pages), ""
        before = self.accepted_ids
        if self.state.held is not None and _is_mass_loss(before, listed):
            before = self._ids(self.state.held)  # the loss is confirmed, unless it has grown by another
        if not _is_mass_loss(before, listed):
            return ListingSummary(True, pages), ""
        reason = f"it lists {len(before & listed):,} of the {len(before):,} ads that it had."
        return ListingSummary(False, pages, held=True), f"{reason} None is closed until the next run agrees."

    def judge_404(self) -> tuple[ListingSummary | None, str]:
        """Return the summary for a board that answers 404 or 410, and what to tell the user."""
        times = self.state.not_found + 1
        if self.is_gone or not (self.state.accepted or self._source.lists_all or self._source.kind == "employer"):
            return None, ""
        if not self.state.accepted:
            return ListingSummary(False, [], not_found=times), ""
        if times < RUNS_TO_CONFIRM_404:
            return ListingSummary(False, [], not_found=times), f"Its jobs close after {RUNS_TO_CONFIRM_404} such runs."
        return ListingSummary(True, [], not_found=times), "Its jobs are now closed."

    def _ids(self, pages: list[Page]) -> set[str]:
        replies = filter(None, map(self._history.read, pages))
        try:
            return {str(source_id) for reply in replies for source_id in listed_ids(self._source, reply)}
        except Exception:  # the source has changed, and no longer reads its old pages
            return set()


def _is_mass_loss(before: set[str], now: set[str]) -> bool:
    return bool(before) and (not now or (len(before) >= FEWEST_TO_HALVE and 2 * len(before - now) > len(before)))
