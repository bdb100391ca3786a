"""What an ad looks like: as a source states it (`Posting`), and as the table holds it (`Row`)."""

from jobextract.schema.posting import Address, Pay, Posting
from jobextract.schema.row import Row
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
    Status,
    VisaSponsorship,
    WorkMode,
)

__all__ = [
    "Address",
    "DescriptionQuality",
    "Education",
    "EmploymentType",
    "Evidence",
    "Found",
    "LanguageNeed",
    "Method",
    "Pay",
    "Period",
    "Place",
    "Posting",
    "Row",
    "Salary",
    "Seniority",
    "SponsorMatch",
    "Status",
    "VisaSponsorship",
    "WorkMode",
]
