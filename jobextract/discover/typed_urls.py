"""Reads URLs as people type them, and from the files in which they keep them: lists, sheets and bookmarks."""

import html
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

from jobextract.util.errors import BadInput, JobextractError
from jobextract.util.limits import MIB, RECORD_BYTES, URL_CHARS

CAREERS_WORDS = re.compile(
    r"career|jobs?\b|vacan|vacature|karri[eè]r|stellen|werken-?bij|emploi|carri[eè]re|recrut|empleo|lavora|"
    r"join-?(?:us|our)|work-?(?:with|for)-?us|open-?(?:roles|positions)|openings|hiring",
    re.IGNORECASE,
)

_HOST = r"(?:[^\W_][\w-]{0,62}\.){1,9}[^\W\d_]{2,24}(?::\d{1,5})?"
_REST = r"""[^\s"<>|,;“”]*+"""
_IN_TEXT = re.compile(rf'"(https?://[^\s"<>,]++(?:,[^\s"<>,/:]++)*+)"|(https?://{_REST})', re.IGNORECASE)
_BARE = re.compile(rf"(?<![\w@./-])({_HOST}(?:/{_REST})?)(?![\w@-])")
_FILE_NAME = re.compile(r"[^/]*\.(?:csv|tsv|txt|xlsx?|ods|json|jsonl|html?|md|pdf|toml|list)(?:/.*)?", re.IGNORECASE)


def typed_address(text: str) -> str | None:
    """Return the text as a URL with a scheme and without a fragment, or None if it is no URL.

    >>> typed_address(" <Example.com/careers#open> "), typed_address("boards.csv"), typed_address("acme")
    ('https://Example.com/careers', None, None)
    """
    text = text.strip().strip("<>\"'“”").partition("#")[0]
    if "://" not in text and (not re.match(rf"{_HOST}(?:[/?]|$)", text) or _FILE_NAME.fullmatch(text)):
        return None
    url = text if "://" in text else f"https://{text}"
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in parts.netloc
    except ValueError:
        return None
    return parts.scheme + url[len(parts.scheme) :] if sound and len(url) <= URL_CHARS else None


def addresses_in(path: Path, is_board: Callable[[str], object]) -> list[str]:
    """Return the likeliest careers URLs in a file, whose rows may also hold a name, a home page and an e-mail."""
    rows = [found for line in _lines(path) if (found := _addresses_on(line))]
    if not rows:
        raise JobextractError(f"{path} holds no web address. Give one a line, or a table with a column of them.")
    chosen = []
    for row in rows:
        boards = [url for url in row if is_board(url)]
        careers = [url for url in row if CAREERS_WORDS.search(url) and "linkedin.com/" not in url]
        chosen += boards or careers or row[:1]
    return chosen


def _addresses_on(line: str) -> list[str]:
    """Return the URLs in a line, those with a scheme first, since a name such as Acme.io looks like one too."""
    if line.lstrip(' \t"').startswith("#"):
        return []
    line = re.split(r"\s#\s", line.replace("\\/", "/").replace("\u200b", ""))[0]
    bare = map(_without_punctuation, _BARE.finditer(_IN_TEXT.sub(" ", line)))
    found = list(map(_without_punctuation, _IN_TEXT.finditer(line)))
    found += sorted(bare, key=lambda text: ("/" not in text, not text.islower()))
    return [url for text in found if (url := typed_address(text))]


def _without_punctuation(found: re.Match[str]) -> str:
    """Strip punctuation after a URL. A full stop goes only in a sentence, since a board may be named "acme-inc."."""
    in_sentence = re.search(r"[\w:] $", found.string[max(0, found.start() - 2) : found.start()])
    text = found[0].strip('"').partition("](")[0].rstrip(":!'’]*`" + "." * bool(in_sentence))
    return text.removesuffix(")") if text.count(")") > text.count("(") else text


def _lines(path: Path) -> Iterator[str]:
    from jobextract.formats.detection import format_of
    from jobextract.formats.streams import as_text, encoding_of
    from jobextract.formats.typed_tables import sheets

    if path.stat().st_size > RECORD_BYTES:
        raise JobextractError(f"{path} is over the limit of {RECORD_BYTES // MIB} MiB. Keep only its addresses.")
    with path.open("rb") as file:
        try:
            kind = format_of(file, path.name)
            file.seek(0)
            if kind in ("zip", "workbook"):
                for _, lines in sheets(file, path.suffix.lower() == ".xlsx"):
                    yield from ("\t".join(map(str, cells)) for _, cells in lines)
                return
        except BadInput as error:
            cause = "empty" if error.reason == "empty_file" else "no list that can be read"
            raise JobextractError(f"{path} is {cause}. Give a text, CSV, Excel or bookmarks file.") from None
        if kind not in ("delimited", "json", "html") or not (encoding := encoding_of(file)):
            raise JobextractError(f"{path} is no plain list ({kind}). Give a text, CSV, Excel or bookmarks file.")
        with as_text(file, encoding) as stream:
            text = stream.read().lstrip("\ufeff")
    if kind == "html" and (links := re.findall(r"""(?i)<a\s[^<>]{0,2000}?href=["']([^"'<>]+)""", text)):
        yield from map(html.unescape, links)
    else:
        yield from re.split(r"[\n}]" if "{" in text else r"[\n,]", text) if kind == "json" else text.splitlines()
