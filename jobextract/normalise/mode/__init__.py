"""Reads whether a job is on site, hybrid or remote, and where a remote job's applicants may live."""

from jobextract.normalise.mode.countries import remote_countries
from jobextract.normalise.mode.read import work_mode

__all__ = ["remote_countries", "work_mode"]
