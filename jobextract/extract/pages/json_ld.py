"""Finds JobPostings in JSON-LD by searching the page's bytes."""

import re
from collections.abc import Iterator

from jobextract.extract.pages.loose_json import json_values
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.shape import job_postings
from jobextract.schema import Json

SCRIPT_END = re.compile(rb"</(?i:script)")


def _job_blocks(page: Page) -> tuple[list[bytes], list[bytes]]:
    """Return the JSON-LD blocks that name JobPosting, and the others."""
    jobs: list[bytes] = []
    others: list[bytes] = []
    for block in _blocks(page):
        (jobs if b"JobPosting" in block or b"jobposting" in block.lower() else others).append(block)
    return jobs, others


def json_ld_ads(page: Page) -> list[Json]:
    blocks, others = _job_blocks(page)
    if any(b'"@id"' in block for block in blocks):  # the employer or the place may be in another block
        blocks += [block for block in others if b'"@id"' in block]
    return job_postings([value for block in blocks for value in json_values(block)])


def has_broken_block(page: Page) -> bool:
    return any(not any(json_values(block)) for block in _job_blocks(page)[0])


def _blocks(page: Page) -> Iterator[bytes]:
    end = 0
    for tag, _, start in page.tags_with(b"application/ld"):  # some servers write the plus as an entity
        if tag == "script" and start > end:
            found = SCRIPT_END.search(page.body, start)
            end = found.start() if found else len(page.body)
            yield page.body[start:end]
