"""Employment types."""

from jobextract.schema import EmploymentType, Found


def employment_types(label: object = None, title: object = None, text: object = None) -> list[Found[EmploymentType]]:
    return []
