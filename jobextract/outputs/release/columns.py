"""Chooses what a release may hold. A text column stays out unless it is named here, so a new one leaks nothing."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np
import pyarrow as pa

from jobextract.download.secrets import without_credentials
from jobextract.extract.addresses import has_email
from jobextract.normalise.contacts import field_without_contacts
from jobextract.normalise.contacts.links import public_address
from jobextract.schema.arrow import arrow_type, grouped_lists

# Ids, codes and names that the program gives.
OWN = set(
    """id source job_id posting_ids sources ad_group_id company_id raw_file sha256 language region_code country
    countries remote_countries salary_currency role isco_code isco_name esco_code soc_code languages flags
    languages_required soft_skill_categories benefit_categories category aliases attribution sponsor_matches""".split()
)
# Short values in someone else's words, each of which is checked.
CHECKED = set(
    """dataset source_id board requisition_id url title title_clean title_en other_role company company_website
    company_industry company_size company_stage city region locations licences skills skills_optional soft_skills
    benefits name spellings website industry size stage""".split()
)
IDS = ("source_id", "requisition_id", "board")  # a long number in these is no phone number
PARTS = {"evidence": ("field", "method"), "locations": ("city", "region", "country", "latitude", "longitude")}
DESCRIPTIONS = {"evidence": "How each interpreted value was found. The ad's words are left out."}
LONGEST = 200  # characters; a longer title or name is a piece of the ad's text
LOCAL_PATH = re.compile(
    r"""(?:^|[\s"'(=])(?:file:|s3://|~[/\\]|\.\.?[/\\]\w|[A-Z]:[/\\]|\\\\\w|/[\w.-]+/[\w.-])""", re.I
)


class Column(NamedTuple):
    name: str
    type: pa.DataType
    description: str
    choices: tuple[str, ...]

    def cleaned(self, values: pa.Array) -> pa.Array:
        """Return the values without the texts that are not safe, and without the parts that are not released."""
        if self.name not in CHECKED | PARTS.keys():
            return values
        if not pa.types.is_list(self.type):
            return _safe_texts(values, self.name in IDS)
        items, rows = values.flatten(), values.value_parent_indices().to_numpy()
        if parts := PARTS.get(self.name):
            fields = [items.field(part) for part in parts]
            kept = _first_of_each([pa.array(rows), *fields])
            fields = [_safe_texts(field) if pa.types.is_string(field.type) else field for field in fields]
            items = pa.StructArray.from_arrays(fields, parts)
        else:
            kept = np.flatnonzero(_safe_texts(items).is_valid())
        return grouped_lists(len(values), (items.take(kept), rows[kept]))


def released_columns(record: type) -> Iterator[Column]:
    for name, annotated in get_type_hints(record, include_extras=True).items():
        hint, description = get_args(annotated)
        kind = arrow_type(hint)
        choices = next((get_args(one) for one in (hint, *get_args(hint)) if get_origin(one) is Literal), ())
        if name in PARTS:
            kind = pa.list_(pa.struct([kind.value_type.field(part) for part in PARTS[name]]))
        if choices or pa.types.is_primitive(kind) or name in {*OWN, *CHECKED, *PARTS}:
            yield Column(name, kind, DESCRIPTIONS.get(name, description), choices)


@lru_cache(maxsize=1 << 16)
def is_safe(text: str, is_id: bool = False) -> bool:
    """Return False for a contact detail, a key, a local path or a passage.

    >>> is_safe("CI/CD Engineer /Remote"), is_safe("/home/me/ads/1.html"), is_safe("Ask jobs@example.com")
    (True, False, False)
    """
    if re.fullmatch(r"https?://\S+", text):
        return public_address(text) == text == without_credentials(text)
    if len(text) > LONGEST or LOCAL_PATH.search(text):
        return False
    return not has_email(text) if is_id else field_without_contacts(text) == text


def _safe_texts(texts: pa.Array, is_id: bool = False) -> pa.Array:
    """Return the texts with null for each that is not safe."""
    coded = texts.dictionary_encode()
    distinct = [text if is_safe(text, is_id) else None for text in coded.dictionary.to_pylist()]
    return pa.array(distinct, pa.string()).take(coded.indices)


def _first_of_each(columns: list[pa.Array]) -> np.ndarray:
    """Return the ascending numbers of the rows that repeat no earlier row."""
    codes = [column.dictionary_encode("encode").indices.to_numpy() for column in columns]
    order = np.lexsort(codes)
    is_first = np.any([np.diff(each[order], prepend=-1) for each in codes], axis=0)
    return np.sort(order[is_first])
