import gzip
import random
import zipfile
import zlib
from datetime import UTC, datetime
from io import BytesIO

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobextract.formats.warc import read_warc, split_warc, stream
from jobextract.source import Piece, Reply
from jobextract.util.errors import BadInput, Skip
from jobextract.util.limits import MIB, RECORD_BYTES

PAGE = b"<html><h1>Crane driver</h1>" + b"<p>Lifts things.</p>" * 20


def record(block, kind="response", url="https://example.com/1", more="", length=None):
    length = len(block) if length is None else length
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2024-05-01T10:00:00Z\r\n{more}"
    return f"{head}Content-Length: {length}\r\n\r\n".encode() + block + b"\r\n\r\n"


def response(body=PAGE, headers="", **options):
    return record(f"HTTP/1.1 200 \r\nContent-Type: text/html\r\n{headers}\r\n".encode() + body, **options)


BODIES = [random.Random(number).randbytes(300).hex().encode() for number in range(6)]
RECORDS = [response(body, url=f"https://example.com/{number}") for number, body in enumerate(BODIES)]
MEMBERS = [gzip.compress(each, mtime=0) for each in RECORDS]
FORMS = {
    "plain": b"".join,
    "by record": lambda records: b"".join(gzip.compress(each, 1, mtime=0) for each in records),
    "one stream": lambda records: gzip.compress(b"".join(records), 1, mtime=0),
}
every_form = pytest.mark.parametrize("pack", FORMS.values(), ids=FORMS)


def read(data):
    return list(read_warc(Piece(location="", size=len(data), origin="a.warc"), BytesIO(data)))


def outline(data):
    return [BODIES.index(each.body) if isinstance(each, Reply) else each.reason for each in read(data)]


@every_form
def test_responses_and_resources_become_replies(pack):
    page, saved, revisit = read(
        pack(
            [
                *(record(b"x", kind) for kind in ("warcinfo", "request", "metadata")),
                response(url="<https://example.com/wget>"),
                record(PAGE, "resource", more="content-type: text/html\r\n"),
                record(b"", "revisit"),
            ]
        )
    )
    time = datetime(2024, 5, 1, 10, tzinfo=UTC)
    assert page == Reply(url="https://example.com/wget", body=PAGE, content_type="text/html", fetched_at=time)
    assert (saved.body, saved.content_type, type(revisit)) == (PAGE, "text/html", Skip)


@every_form
def test_arc(pack):
    block = b"HTTP/1.0 404 Not Found\nContent-Type: text/html\n\n" + PAGE
    head = b"filedesc://a.arc 0.0.0.0 20100101000000 text/plain 4\n1 0 \n"
    [reply] = read(
        pack([head, b"http://example.com/a b 192.0.2.1 20100102030405 text/html %d\n%s\n" % (len(block), block)])
    )
    assert (reply.url, reply.status, reply.body, reply.fetched_at.day) == ("http://example.com/a b", 404, PAGE, 2)


@every_form
@pytest.mark.parametrize("separator", [b"", b"\n", b"\r\n\r\n\r\n", b"\r\n\0\0"])
def test_odd_separators_lose_nothing(pack, separator):
    assert outline(pack([each[:-4].replace(b"\r\n", b"\n", 6) + separator for each in RECORDS])) == [*range(6)]


@every_form
def test_a_file_cut_anywhere_gives_its_whole_records_and_says_so(pack):
    data = pack(RECORDS[:2])
    first_end = len(pack(RECORDS[:1]))
    clean = {*range(first_end - 4, first_end + 1), *range(len(data) - 4, len(data))} if pack == b"".join else set()
    clean |= {first_end} if pack is FORMS["by record"] else set()
    for size in set(range(2, len(data))) - clean:
        *whole, last = outline(data[:size])
        assert (whole, last) == ([*range(len(whole))], "cut_off"), size
        assert whole or size < first_end + 80


@given(st.integers(0, len(MEMBERS[2]) - 1), st.integers(0, 7))
def test_a_flipped_bit_costs_one_record_at_most(place, bit):
    damaged = bytearray(MEMBERS[2])
    damaged[place] ^= 1 << bit
    assert outline(b"".join([*MEMBERS[:2], damaged, *MEMBERS[3:]])) in ([0, 1, "damaged", 3, 4, 5], [*range(6)])


@pytest.mark.parametrize("parts", [RECORDS, MEMBERS], ids=["plain", "gzip"])
def test_a_record_cut_short_in_the_middle_costs_no_other(parts):
    for size in range(1, len(parts[2]) - 4):
        assert outline(b"".join([*parts[:2], parts[2][:size], *parts[3:]])) == [0, 1, "damaged", 3, 4, 5], size


@every_form
@pytest.mark.parametrize("bad", [b"stray text", response(length="many"), response(length=9000), response(length=500)])
def test_reading_goes_on_after_a_bad_record(pack, bad):
    assert outline(pack([RECORDS[0], bad, *RECORDS[1:]])) == [0, "damaged", 1, 2, 3, 4, 5]


def test_a_damaged_first_record_costs_no_other():
    assert outline(b"\0\0junk" + b"".join(MEMBERS)[6:]) == ["damaged", 1, 2, 3, 4, 5]


@pytest.mark.parametrize("data", [b"", gzip.compress(b""), PAGE, gzip.compress(PAGE), b"WARC/1.0\n" * 100_000])
def test_what_is_no_warc_gives_one_error(data):
    assert [type(each) for each in read(data)] == [BadInput]


def chunked(body):
    return b"5;x=y\r\n%s\r\n%X\r\n%s\r\n0\r\n\r\n" % (body[:5], len(body) - 5, body[5:])


@pytest.mark.parametrize(
    ("headers", "stored"),
    [
        ("Transfer-Encoding: chunked\r\nContent-Encoding: GZIP\r\n", chunked(gzip.compress(PAGE))),
        ("Content-Encoding: deflate\r\n", zlib.compress(PAGE)),
        ("Content-Encoding: deflate\r\n", zlib.compress(PAGE, wbits=-15)),
        ("Content-Encoding: br\r\n", pa.compress(PAGE, "brotli", asbytes=True)),
        ("Content-Encoding: zstd\r\n", pa.compress(PAGE, "zstd", asbytes=True)),
        ("", chunked(PAGE)),
        *((f"Content-Encoding: {name}\r\nTransfer-Encoding: chunked\r\n", PAGE) for name in ("gzip", "deflate", "br")),
    ],
    ids=range(9),
)
def test_an_encoding_is_undone_if_the_bytes_bear_it_out(headers, stored):
    assert read(response(stored, headers))[0].body == PAGE


def test_a_short_capture_is_flagged():
    whole, *short = read(
        response(headers=f"Content-Length: {len(PAGE)}\r\n")
        + response(more="WARC-Truncated: length\r\n")
        + response(headers="Content-Length: 9000\r\n")
        + response(b"x" * MIB)
        + response(chunked(PAGE)[:-30], "Transfer-Encoding: chunked\r\n")
        + response(gzip.compress(BODIES[0])[:-30], "Content-Encoding: gzip\r\n")
    )
    assert (whole.truncated, [each.truncated for each in short]) == (False, [True] * 5)
    assert PAGE.startswith(short[3].body) and BODIES[0].startswith(short[4].body)


@pytest.mark.parametrize(("name", "codec"), [("br", "brotli"), ("zstd", "zstd")])
def test_brotli_and_zstd_that_are_cut_off_or_too_large(name, codec):
    page = b"".join(b"<p>Line %d of the ad</p>" % number for number in range(20_000))
    cut, bomb = pa.compress(page, codec, asbytes=True)[:-30], pa.compress(bytes(2 * RECORD_BYTES), codec, asbytes=True)
    short, large = read(b"".join(response(body, f"Content-Encoding: {name}\r\n") for body in (cut, bomb)))
    assert short.truncated and len(short.body) > len(page) / 2 and page.startswith(short.body)
    assert large.reason == read(response(bytes(RECORD_BYTES + 1)))[0].reason


def test_limits():
    large = bytes(RECORD_BYTES + 1)
    video = record(b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n" + large)
    bomb = response(gzip.compress(large, 1), "Content-Encoding: gzip\r\n")
    found = outline(b"".join([response(large), video, bomb, RECORDS[0], response(length=1 << 40), RECORDS[1]]))
    assert found[:5] == ["too_large", "not_a_page", "too_large", 0, "too_large"]


def test_a_long_stream_is_read_in_steps(monkeypatch):
    monkeypatch.setattr(stream, "READ_BYTES", 7)
    monkeypatch.setattr(stream, "HELD_BYTES", 10)
    assert outline(FORMS["one stream"](RECORDS)) == [*range(6)]


def test_a_member_of_a_zip_file():
    with zipfile.ZipFile(BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.warc.gz", MEMBERS[0] + b"junk" + MEMBERS[1])
        with archive.open("a.warc.gz") as file:
            found = list(read_warc(Piece(location="a.zip", size=1, origin="a.zip"), file))
    assert [type(each) for each in found] == [Reply, BadInput, Reply]


@every_form
@pytest.mark.parametrize("size", [300, 1000, 2500])
def test_each_record_is_read_by_one_piece(pack, size, tmp_path):
    quoting = [response(b"<pre>" + b"".join(parts) + b"</pre>" + PAGE) for parts in (RECORDS, MEMBERS)]
    data = pack([*RECORDS, *quoting, *RECORDS])
    (tmp_path / "a").write_bytes(data)
    pieces = split_warc(Piece(location=str(tmp_path / "a"), size=len(data), origin="a"), size)
    assert [reply for piece in pieces for reply in read_warc(piece)] == read(data)
    assert (len(pieces) == 1) == (pack is FORMS["one stream"])


@pytest.mark.slow
def test_real_archives(shared):
    found = [read(path.read_bytes()) for path in sorted((shared / "services/commoncrawl/warc").iterdir())]
    assert [[type(each) for each in file] for file in found] == [[Reply], [Reply], [Reply, Skip]]
    assert all(file[0].body.rstrip().endswith(b"</html>") and not file[0].truncated for file in found)
