"""A small Common Crawl on loopback: an index server and a data host over the pages that a test gives.

with LocalCrawl({"https://jobs.example.com/job/1": b"<html>..."}) as crawl:
    Workspace(tmp_path).run("commoncrawl", "jobs.example.com/job/*", **crawl.settings)
"""

import gzip
import json
from base64 import b32encode
from hashlib import sha1

from jobextract.sources.commoncrawl.query import Query, url_key

from tests.support.server import Answer, Server

CRAWL = "CC-MAIN-2025-33"
WARC = f"crawl-data/{CRAWL}/segments/1/warc/pages.warc.gz"
INDEXES = f"cc-index/collections/{CRAWL}/indexes"
TIMESTAMP = "20250805120000"


def digest(body):
    return b32encode(sha1(body).digest()).decode()


def record(url, body, status=200):
    block = b"HTTP/1.1 %d \r\nContent-Type: text/html\r\n\r\n%s" % (status, body)
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Date: 2025-08-05T12:00:00Z\r\nWARC-Target-URI: {url}\r\n"
        f"WARC-Payload-Digest: sha1:{digest(body)}\r\nContent-Type: application/http; msgtype=response\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def index_files(lines, block_lines):
    """`cluster.idx` and the blocks of sorted index lines, in two files."""
    files = {"cluster.idx": b"", "cdx-00000.gz": b"", "cdx-00001.gz": b""}
    for number, at in enumerate(range(0, len(lines), block_lines), 1):
        name = f"cdx-0000{int(at > len(lines) / 2)}.gz"
        block = gzip.compress("".join(line + "\n" for line in lines[at : at + block_lines]).encode())
        first = " ".join(lines[at].split(" ")[:2])
        files["cluster.idx"] += f"{first}\t{name}\t{len(files[name])}\t{len(block)}\t{number}\n".encode()
        files[name] += block
    return files


class LocalCrawl:
    def __init__(self, pages, page_rows=5, latency=0):
        """`pages` maps an address to its body, or to its body and status."""
        self.page_rows = page_rows
        self.rows, members, offset = [], [], 0
        for url, page in pages.items():
            body, status = page if isinstance(page, tuple) else (page, 200)
            members.append(gzip.compress(record(url, body, status), 1))
            fields = {"url": url, "mime": "text/html", "status": status, "digest": digest(body), "filename": WARC}
            fields |= {"offset": offset, "length": len(members[-1])}
            self.rows.append((f"{url_key(url)} {TIMESTAMP}", {name: str(value) for name, value in fields.items()}))
            offset += len(members[-1])
        self.rows.sort(key=lambda row: row[0])
        self.warc = Answer(b"".join(members), ranges=True)
        self.index, self.data = Server(latency), Server(latency)
        self.index.on("/collinfo.json", [{"id": CRAWL, "from": "2025-08-02T00:00:00", "to": "2025-08-15T00:00:00"}])
        self.index.on(f"/{CRAWL}-index", self.answer)
        self.data.on(f"/{WARC}", self.warc)
        self.publish([f"{key} {json.dumps(fields)}" for key, fields in self.rows], 3)
        self.settings = {"index_url": self.index.url, "base_url": self.data.url, "delay": 0, "index_delay": 0}

    def __enter__(self):
        self.index.__enter__()
        self.data.__enter__()
        return self

    def __exit__(self, *error):
        self.index.__exit__()
        self.data.__exit__()

    def publish(self, lines, block_lines):
        for name, content in index_files(lines, block_lines).items():
            self.data.on(f"/{INDEXES}/{name}", Answer(content, ranges=True))

    @property
    def fetches(self):
        return [request for request in self.data.requests if request.path == f"/{WARC}"]

    def answer(self, request):
        query = Query(request.query["url"], [value for name, value in request.pairs if name == "filter"])
        rows = [
            {"urlkey": key.split()[0], "timestamp": TIMESTAMP, **fields}
            for key, fields in self.rows
            if query.start <= key.encode() < query.end
        ]
        if "showNumPages" in request.query:
            return {"pages": -(-len(rows) // self.page_rows), "pageSize": 5, "blocks": 1}
        page = rows[int(request.query["page"]) * self.page_rows :][: self.page_rows]
        kept = "".join(json.dumps(row) + "\n" for row in page if all(each.keeps(row) for each in query.filters))
        return kept or Answer({"message": f"No Captures found for: {query.url}"}, 404)
