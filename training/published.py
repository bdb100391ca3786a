"""Reads the published classifications, crosswalks and labelled titles. A file is recognised by its column names."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import fsspec
from python_calamine import CalamineWorkbook

Record = dict[str, str]
Labelled = tuple[str, tuple[str, ...]]  # a title, and the codes of which any is right

KINDS = {
    "occupations": {"conceptUri", "iscoGroup", "preferredLabel", "code"},  # ESCO's occupations_<language>.csv
    "groups": {"conceptUri", "preferredLabel", "code"},  # ESCO's ISCOGroups_<language>.csv
    "labels": {"language", "code", "preferred", "label"},  # the same for many languages, a label to a row
    "national": {"country", "id", "label", "code", "match"},
    "matches": {"O*NET Id", "ESCO or ISCO URI", "Type of Match"},
    "crosswalk": {"ESCO/ISCO Code", "O*NET-SOC 2019 Code"},
    "onet": {"O*NET-SOC Code", "Title"},  # Occupation Data, Alternate Titles and Sample of Reported Titles
    "vacancies": {"vacancyTitle", "conceptUri"},
}
_HEADER_WITHIN = 20  # lines; the crosswalks begin with notes
_ENGLISH = re.compile(r"_en\.csv")


class Published:
    def __init__(self, paths: Iterable[Path]) -> None:
        self.records: dict[str, list[Record]] = defaultdict(list)
        self.names: dict[str, str] = {}  # the English name of each ISCO and ESCO code
        self._codes: dict[str, str] = {}  # by URI
        for name, rows in _tables(paths):
            kind, records = _recognise(rows)
            self.records[kind] += records
            if kind in ("occupations", "groups") and _ENGLISH.search(name):
                self.names |= {record["code"]: record["preferredLabel"] for record in records}
                self._codes |= {record["conceptUri"]: record["code"] for record in records}
        self.soc_names = {
            record["O*NET-SOC Code"][:7]: record["Title"]
            for record in sorted(self.records["onet"], key=lambda record: record["O*NET-SOC Code"], reverse=True)
        }

    def missing(self) -> list[str]:
        """Return the files without which no model can be made."""
        found = {
            "ESCO's occupations_en.csv": any("." in code for code in self.names),
            "ESCO's ISCOGroups_en.csv": any(map(str.isdigit, self.names)),
            "O*NET's Occupation Data.xlsx": bool(self.soc_names),
        }
        return [name for name, is_there in found.items() if not is_there]

    def esco_labels(self) -> list[Labelled]:
        pairs = [(record["label"], record["code"]) for record in self.records["labels"]]
        for record in self.records["occupations"] + self.records["groups"]:
            labels = [*record["preferredLabel"].split("/"), *record.get("altLabels", "").splitlines()]
            pairs += [(label, self._codes.get(record["conceptUri"], "")) for label in labels]
        return [(label, (code,)) for label, code in sorted(set(pairs)) if label and code in self.names]

    def national_names(self) -> list[Labelled]:
        """Return national names with their closest matches. Where ids extend ISCO's codes, those give the group."""
        records = [record for record in self.records["national"] if record["code"] in self.names]
        agreement = Counter((record["country"], record["id"][:4] == record["code"][:4]) for record in records)
        matches = defaultdict(list)
        for record in records:
            country, group, found = record["country"], record["id"][:4], (record["match"], record["code"])
            extends_isco = agreement[country, True] > 2 * agreement[country, False]
            if extends_isco and len(group) == 4 and group in self.names and not record["code"].startswith(group):
                found = ("", group)
            matches[country, record["label"]].append(found)
        return [(label, _closest(found)) for (_, label), found in matches.items()]

    def onet_titles(self) -> list[Labelled]:
        columns = ("Title", "Alternate Title", "Short Title", "Reported Job Title")
        pairs = {(r.get(column), r["O*NET-SOC Code"][:7]) for r in self.records["onet"] for column in columns}
        return sorted((title, (code,)) for title, code in pairs if title)

    def vacancy_titles(self) -> list[Labelled]:
        known = [record for record in self.records["vacancies"] if record["conceptUri"] in self._codes]
        return [(record["vacancyTitle"], (self._codes[record["conceptUri"]],)) for record in known]

    def crosswalk(self) -> dict[str, tuple[str, ...]]:
        """Return the closest SOC codes of each ESCO or ISCO code, and the reverse."""
        links = [
            (record["Type of Match"], self._codes.get(record["ESCO or ISCO URI"], ""), record["O*NET Id"][:7])
            for record in self.records["matches"]
        ]
        links += [("", r["ESCO/ISCO Code"], r["O*NET-SOC 2019 Code"][:7]) for r in self.records["crosswalk"]]
        matches = defaultdict(list)
        for match, code, soc in links:
            if code in self.names and soc in self.soc_names:
                matches[code].append((match, soc))
                matches[soc].append((match and "any", code))  # a SOC code covers many occupations, not only the closest
        return {code: _closest(found) for code, found in matches.items()}


def _closest(matches: list[tuple[str, str]]) -> tuple[str, ...]:
    ranked = [({"exactMatch": 0, "closeMatch": 1, "": 3}.get(match, 2), code) for match, code in matches]
    return tuple(sorted({code for rank, code in ranked if rank == min(ranked)[0]}))


def _tables(paths: Iterable[Path]) -> Iterator[tuple[str, Iterator[list[str]]]]:
    for path in paths:
        if path.is_dir():
            yield from _tables(sorted(path.iterdir()))
        elif path.suffix == ".xlsx":
            rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
            yield path.name, ([str(cell) for cell in row] for row in rows)
        elif path.name.endswith((".csv", ".csv.gz", ".zip")):
            address = f"zip://**/*.csv::{path}" if path.suffix == ".zip" else str(path)
            for file in fsspec.open_files(address, "rt", "infer", "utf-8-sig", errors="replace", newline=""):
                with file as lines:
                    yield file.path, csv.reader(lines)


def _recognise(rows: Iterator[list[str]]) -> tuple[str, list[Record]]:
    for header in islice(rows, _HEADER_WITHIN):
        for kind, columns in KINDS.items():
            if columns <= set(header):
                return kind, [dict(zip(header, row, strict=False)) for row in rows]
    return "", []
