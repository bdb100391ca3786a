"""The parsers as functions of bytes, each with inputs to start from. Any exception is a fault."""

import gzip
import io
import json
import tomllib
import zipfile
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from jobextract.sources.files import Files
from jobextract.sources.files.reading import WALKER
from jobextract.sources.files.settings import FileSettings

from jobextract import normalise
from jobextract.derive import derive
from jobextract.formats.streams import Entry
from jobextract.formats.warc import read_warc
from jobextract.normalise.stage import normalise_ads
from jobextract.pipeline.parsing import as_json_lines
from jobextract.schema import Address, Pay, Row
from jobextract.source import Extracted, Piece, Reply
from jobextract.util.accounts import Accounts, Ledger
from jobextract.util.errors import Dropped

NOW = datetime(2026, 3, 1, tzinfo=UTC)
PROSE = (
    "Your tasks:\n- Plan the rota\nRequirements:\n- 3-5 years of experience with SQL, C++ and R\n- BSc; German (B2) is "
    "a plus\nWe offer 30 days of holiday, hybrid work and €48.000 - 52k a year. No visa sponsorship. Apply by 3 May."
)
AD = {
    "@type": "JobPosting",
    "title": "Baker",
    "url": "https://example.com/job/12?id=3",
    "description": f"<p>{PROSE}</p>",
    "datePosted": "2026-02-01",
    "hiringOrganization": {"name": "Orrin"},
    "jobLocation": [{"address": {"addressLocality": "Derby", "addressCountry": "GB"}, "geo": {"latitude": 52.9}}],
    "baseSalary": {"currency": "GBP", "value": {"minValue": 12.5, "unitText": "HOUR"}},
}
JOB = {"jobTitle": "Cook", "jobDescription": PROSE * 3, "companyName": "Orrin", "location": "Derby", "jobId": 12}
PAGES = [
    f'<link rel="canonical" href="/job/12"><script type="application/ld+json">{json.dumps(AD)}</script>',
    '<div itemscope itemtype="https://schema.org/JobPosting" itemref="a"><h1 itemprop="title">Baker</h1>'
    f'<meta itemprop="datePosted" content="2026-02-01"></div><p id="a" itemprop="description">{PROSE}</p>',
    '<div vocab="https://schema.org/" typeof="JobPosting"><b property="title">Baker</b>'
    f'<p property="description">{PROSE}',
    "<title>Cook</title>"
    f'<script id="__NEXT_DATA__" type="application/json">{json.dumps({"job": JOB})}'
    "</script><script>window.__STATE__ = {job: {title: 'Cook', salary: 1e3}}</script>",
    '<base href="https://example.com/"><meta property="og:url" content="https://example.com/job/1"><title>Baker | Orrin'
    f"</title><main><h1>Baker</h1><dl><dt>Location</dt><dd>Derby</dd></dl>"
    f"<h2>Responsibilities</h2><p>{PROSE * 2}</p><h2>Requirements</h2><p>{PROSE}</p><a href=/a>Apply now</a>",
]
TABLE = (
    "id,title,company,location,salary,posted,url,lat,description\n"
    "1,Baker,\"{'name': 'Orrin'}\",Derby,£12 an hour,14/02/2026,https://example.com/job/1,52.9,Bake bread\n"
).encode()
EXPORTS = sorted(Path(__file__).parents[1].glob("sources/files/exports/*.toml"))
ROWS = [{"title": "Cook", "salary": {"min": 1.5, "max": 2, "currency": "EUR"}, "city": ["Ulm"], "created": 1772359200}]


def _capture(headers, body):
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n" + headers + b"\r\n" + body
    head = (
        "WARC/1.0\r\nWARC-Type: response\r\nWARC-Date: 2026-03-01T00:00:00Z\r\nWARC-Target-URI: https://example.com/1"
    )
    return f"{head}\r\nContent-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def _zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("ads.csv", content)
    return file.getvalue()


@cache
def _files():
    return Files(FileSettings(), {})


class RaisingLedger(Ledger):
    def drop(self, error, *_):
        raise error


def _interpret(reply):
    """As the runner does, but it would count an exception as a record set aside."""
    with suppress(Dropped):
        for fields in _files().extract(reply):
            if not isinstance(fields, Dropped):
                ad = Extracted(fields=fields, fetched_from=reply.url, fetched_at=NOW, context=reply.context)
                as_json_lines(list(normalise_ads(_files(), [ad], RaisingLedger(accounts=Accounts()), "a")))


def warc(data):
    with suppress(Dropped):
        for reply in read_warc(Piece(location="", size=len(data), origin="a.warc"), io.BytesIO(data)):
            if isinstance(reply, Reply):
                reply.text()


def page(data):
    _interpret(Reply(url="https://example.com/job/12", body=data, content_type="text/html"))


def table(data):
    with suppress(Dropped):
        for record in WALKER.walk(Entry(io.BytesIO(data), "ads", len(data), {})):
            if isinstance(record, Reply):
                _interpret(record)


def _texts(data, count):
    return (data.decode(errors="replace").split("\0", count - 1) + [None] * count)[:count]


def text(data):
    [written] = _texts(data, 1)
    normalise.html_to_text(written)
    normalise.remove_contacts(written)


def pay(data):
    written, most, currency, period = _texts(data, 4)
    normalise.parse_salary(Pay(min=written, max=most, currency=currency, period=period) if most else written)
    normalise.find_salary(written, "DE")


def dates(data):
    [written] = _texts(data, 1)
    normalise.parse_date(written, NOW)
    normalise.parse_datetime(written)
    normalise.find_deadline(written, NOW.date())


def place(data):
    written, region, country = _texts(data, 3)
    normalise.parse_locations(Address(city=written, region=region, country=country) if region else written)
    normalise.work_mode(None, written)


def names(data):
    written, base = _texts(data, 2)
    normalise.clean_title(written)
    normalise.company_id(written)
    normalise.canonical_url(written, base)


def derived(data):
    title, description, label = _texts(data, 3)
    stated = dict.fromkeys(("seniority_raw", "experience_raw", "education_raw", "languages_raw", "skills_raw"), label)
    derive(Row(source="files", fetched_from="ads", title=title or "Cook", description=description or None, **stated))


CAPTURES = [
    _capture(b"", b"<h1>Baker</h1>") * 2,
    _capture(b"Transfer-Encoding: chunked\r\n", b"3\r\n<p>\r\n0\r\n\r\n"),
    gzip.compress(_capture(b"Content-Encoding: gzip\r\n", gzip.compress(b"<p>"))) * 2,
    b"filedesc://a.arc 0.0.0.0 20260301000000 text/plain 2\n1\n\n"
    b"http://example.com/ 0.0.0.0 20260301000000 text/html 3\n<p>\n",
]
SEEDS = {
    warc: CAPTURES,
    page: PAGES,
    table: [
        TABLE, gzip.compress(TABLE), _zipped(TABLE), json.dumps(ROWS), json.dumps({"jobs": ROWS}), json.dumps(AD),
        *(case["text"] for file in EXPORTS for case in tomllib.loads(file.read_text(encoding="utf-8")).values()),
    ],
    text: [
        "<ol start=3><li>Caf&eacute; &#233;<br>cafÃ©</li></ol><table><td>a</table> &lt;p&gt;",
        "**Bold** [a](https://example.com) \\- \\u00e9\n# Call +44 20 7946 0000 or jobs (at) example.com",
    ],
    pay: ["$72K-80,000.50/yr", "ab 3.200,- € brutto x 14", "6-9 LPA", "月給25万円～", "10\x0012.5\0EUR\0hour", PROSE],
    dates: ["2026-02-01T10:00:00+01:00", "vor 3 Tagen", "Apply by 3rd May", "1/2/26", "1772359200", "2026年2月1日"],
    place: ["Fremantle WA 6160", "München, Wien oder Zürich (hybrid)", "Remote - US; 東京都港区", "Ulm\0Bayern\0DE"],
    names: ["SR. COOK (m/w/d) 80-100% - Ulm", "Orrin GmbH 4.2 ★", "../a?utm_x=1&id=%41#b\0https://é.example:80/"],
    derived: [f"Senior Data Engineer II\0{PROSE}\0 2-4 years, English C1", "Koch\0Zwei Jahre Berufserfahrung"],
}  # fmt: skip
TARGETS = {target.__name__: target for target in SEEDS}


def seeds(name):
    return [seed.encode() if isinstance(seed, str) else seed for seed in SEEDS[TARGETS[name]]]
