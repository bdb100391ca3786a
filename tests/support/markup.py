"""Invented ad pages for the systems that are read as web pages."""

import json

from tests.support.ads import prose


def ad_page(**fields):
    ad = {"@type": "JobPosting", "description": prose("kitchen"), "hiringOrganization": "Acme"}
    ad |= {"title": "Cook", "jobLocation": "Leeds, UK"} | fields
    return f'<script type="application/ld+json">{json.dumps(ad)}</script>'


def next_data(page_props):
    data = json.dumps({"props": {"pageProps": page_props}})
    return f'<script id="__NEXT_DATA__" type="application/json">{data}</script>'
