"""Gets a field's value out of a row."""

from typing import Any

from jobextract.source import Json

from ..cells import at_path, content, flat_texts
from .columns import Choices
from .shapes import FLAGS

Cells = dict[str, Any]  # by column name, nested values too; without those that say nothing


class RowReader:
    def __init__(self, choices: Choices) -> None:
        self.names = {field: [choice.column.name for choice in found] for field, found in choices.items()}
        columns = (choice.column for found in choices.values() for choice in found)
        self.nested = {column.name: (column.path[0], column.path[1:]) for column in columns if len(column.path) > 1}

    def cells(self, row: Json) -> Cells:
        cells = {name: value for name, cell in row.items() if cell != "" and (value := content(cell)) is not None}
        for name, (top, path) in self.nested.items():
            if (value := at_path(cells.get(top), path)) is not None:
                cells[name] = value
        return cells

    def value(self, cells: Cells, field: str) -> Any:
        """Return the value of the first of the field's columns that is filled."""
        for name in self.names.get(field, ()):
            if name in cells:
                return cells[name]
        return None

    def text(self, cells: Cells, field: str) -> str | None:
        for name in self.names.get(field, ()):
            if name in cells:
                return value if type(value := cells[name]) is str else ", ".join(flat_texts(value)) or None
        return None

    def texts(self, cells: Cells, field: str) -> list[str]:
        """Return the texts in all of the field's columns."""
        return [text for name in self.names.get(field, ()) if name in cells for text in flat_texts(cells[name])]

    def flag(self, cells: Cells, field: str) -> bool | None:
        return FLAGS.get(text.lower()) if (text := self.text(cells, field)) else None
