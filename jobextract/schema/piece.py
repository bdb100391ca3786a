"""Defines the input of one extract shard."""

from pathlib import Path
from typing import BinaryIO, cast

from msgspec import Struct

from jobextract.schema.reply import Json


class Piece(Struct, frozen=True, kw_only=True):
    """A raw file, or the records of it that begin within a range of its bytes."""

    location: str  # a local path or an fsspec URL
    size: int  # of the whole file
    origin: str  # what to call it: the user's own path, else the raw file's
    raw_file: str | None = None  # its name in the workspace; None for `parse`
    options: Json = {}  # what the user said of this file when importing it
    converted: bool = False  # the file is now a WARC of the records that its source read in it
    start: int = 0
    end: int | None = None

    def open(self) -> BinaryIO:
        """Open the whole file, seekable, at its first byte."""
        if "://" not in self.location:
            return Path(self.location).open("rb")
        import fsspec

        return cast(BinaryIO, fsspec.open(self.location, "rb").open())
