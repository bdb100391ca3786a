"""Finds the ads in a web page. Every tier gives schema.org's JobPosting shape, in the page's own words.

Keys that start with an underscore are this package's additions; docs/pages.md lists them.
"""

from jobextract.extract.pages.page import Page
from jobextract.extract.pages.scripts import script_object
from jobextract.extract.pages.tiers import find_ads

__all__ = ["Page", "find_ads", "script_object"]
