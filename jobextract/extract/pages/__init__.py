"""Finding the ads in a web page. Every tier gives schema.org's JobPosting shape, in the page's own words."""

from jobextract.extract.pages.scripts import script_object
from jobextract.extract.pages.tiers import find_ads

__all__ = ["find_ads", "script_object"]
