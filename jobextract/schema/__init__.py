"""Defines the records that pass between stages, from a raw `Reply` through a source's `Posting` to a `Row`."""

from jobextract.schema.fields import Extracted, Fields
from jobextract.schema.piece import Piece
from jobextract.schema.posting import Address, Context, Pay, Posting
from jobextract.schema.reply import Json, Reply
from jobextract.schema.row import Row
from jobextract.schema.settings import NetworkSettings, Settings
from jobextract.schema.values import (
    DescriptionQuality,
    Education,
    EmploymentType,
    Evidence,
    Found,
    LanguageNeed,
    Method,
    Period,
    Place,
    Salary,
    Seniority,
    SponsorMatch,
    VisaSponsorship,
    WorkMode,
)

__all__ = [
    "Address",
    "Context",
    "DescriptionQuality",
    "Education",
    "EmploymentType",
    "Evidence",
    "Extracted",
    "Fields",
    "Found",
    "Json",
    "LanguageNeed",
    "Method",
    "NetworkSettings",
    "Pay",
    "Period",
    "Piece",
    "Place",
    "Posting",
    "Reply",
    "Row",
    "Salary",
    "Seniority",
    "Settings",
    "SponsorMatch",
    "VisaSponsorship",
    "WorkMode",
]
