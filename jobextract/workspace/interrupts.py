"""Ctrl-C that a library has turned into an error of its own."""

from collections.abc import Iterator
from contextlib import contextmanager


def is_ctrl_c(error: BaseException) -> bool:
    """
    >>> is_ctrl_c(RuntimeError("Query interrupted")), is_ctrl_c(RuntimeError("Query failed"))
    (True, False)
    """
    earlier = error.__cause__ or error.__context__
    by_duckdb = isinstance(error, RuntimeError) and str(error) == "Query interrupted"
    return isinstance(error, KeyboardInterrupt) or by_duckdb or (earlier is not None and is_ctrl_c(earlier))


@contextmanager
def interruptible() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if is_ctrl_c(error):
            raise KeyboardInterrupt from None
        raise
