import pytest

from jobextract.derive import find_licences


@pytest.mark.parametrize(
    ("text", "licences"),
    [
        ("You hold a clean driver's license.", ["Driving licence"]),
        ("Führerschein Klasse CE und Staplerschein", ["Heavy vehicle licence", "Machine operator licence"]),
        ("Permis B souhaité.", ["Driving licence"]),
        ("NMC registration and an enhanced DBS check.", ["Health professional registration", "Criminal record check"]),
        ("You can obtain a TS/SCI clearance.", ["Security clearance"]),
        ("Требуются водительские права.", ["Driving licence"]),
        ("Ein Führerschein ist nicht erforderlich.", []),
        ("We pay for your forklift licence.", []),
        ("You manage software licences and hold an AWS certificate.", []),
        (None, []),
    ],
)
def test_licences(text, licences):
    assert [found.value for found in find_licences(text)] == licences
