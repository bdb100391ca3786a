import pytest

from jobextract.normalise import remove_contacts

CONTACTS = """
612 345 678 | 600-100-200 | 333 1234567
jobs@example.com | first.o'last+ads@mail.example.co.uk
mailto:jobs@example.com | jobs(at)example.com | JOBS@EXAMPLE.COM
jobs [at] example [dot] com | jobs @ example.com | jobs＠example.jp | https://wa.me/15550100123
+44 20 7946 0123 | +49 (0) 30 23125-100 | (+34) 910 000 123 | +31(0)20-1234567 | 0049 30 23125100 | +1 (202) 555-0142
(202) 555-0142 | 202-555-0142 | 202.555.0142 | 1-800-555-0142
020 7946 0123 | 07700900123 | (02) 5550 1234 | 1300 975 707
030/23125-100 | 06-12345678 | 01 99 00 12 34 | 01.99.00.12.34 | 070-174 06 05 | 03-1234-5678 | ０３－１２３４－５６７８
(11) 91234-5678 | 0912.345.678 | 0812-3456-7890 | +48 600 100 200
"""
KEPT = """
Cambridge, MA 02139-4307 | Stellen-Nr. 0123-4567-89 | Annonce n° 0123456789 | 612 345 678 €
£31,000 - £35,000 | 45.000 - 55.000 € | 10 000 000 - 15 000 000
3200 - 4100 | + 10.000.000 | 4 250 - 5 750 zł | 25000-30000
01.02.2026 | 01.02.2026 - 03.04.2026 | 2026-02-01 09:30 | 01/02/2026
2024-2026 | 08.00 - 16.30 | 0800-1630 | 03/2025 - 09/2026
Job ID: 0123456789 | Ref. 202-555-0142 | REQ-0012345678 | 3901234567
KvK 01234567 | ISO 9001-2015 | 0.123456789 | 52.3702157
https://example.com/job/0123456789 | 01234567-89ab-4cde-8123-456789abcdef | Cook @ Example.com | follow @example.jobs
we reach 1 250 500 users | contact us by 01.02.2026 | call centre, 2500 - 3000 | 04109 Leipzig
"""


def cases(block):
    return [case for line in block.strip().splitlines() for case in line.split(" | ")]


@pytest.mark.parametrize("contact", cases(CONTACTS))
def test_contacts_go(contact):
    assert remove_contacts(f"Questions? {contact}. Thanks") == "Questions? [removed]. Thanks"


@pytest.mark.parametrize("words", cases(KEPT))
def test_pay_dates_and_ids_stay(words):
    assert remove_contacts(f"Note {words} here") == f"Note {words} here"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Teléfono: 910 000 123", "Teléfono: [removed]"),
        ("tel. 600 100 200, 600 100 201", "tel. [removed], [removed]"),
        ("Call the depot on 5550 1234", "Call the depot on [removed]"),
        ("Zalo 0912345678 - 0987654321", "Zalo [removed] - [removed]"),
        ("020 7946 0123 / 020 7946 0124", "[removed] / [removed]"),
        ("(ring 020 7946 0123)", "(ring [removed])"),
        ("jobs@example.comWe offer", "[removed]We offer"),
        ("応募はjobs@example.comまで", "応募は[removed]まで"),
    ],
)
def test_in_context(text, left):
    assert remove_contacts(text) == left
