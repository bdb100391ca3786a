import pytest

from jobextract.normalise import employment_types

LABELS = """
Contract type: permanent =>
FULL_TIME => full_time
parttime, fulltime => part_time full_time
Teil- oder Vollzeit, unbefristet => full_time part_time
Fixed-term contract => temporary
Permanent contract =>
Full Time - Contract => full_time contract
CONTRACTOR => contract
PER_DIEM => casual
CDD, temps partiel => temporary part_time
Contrat d’apprentissage => apprenticeship
Onbepaalde tijd, deeltijd => part_time
Tempo indeterminato =>
Tempo determinato, full-time => temporary full_time
Estágio => internship
Heltid, visstidsanställning => full_time temporary
niepełny etat => part_time
60 - 80% => part_time
100% remote =>
アルバイト・パート => part_time
Toàn thời gian => full_time
Полная занятость => full_time
Неполный рабочий день => part_time
Частичная занятость, стажировка => part_time internship
Проектная работа => contract
Sürekli / Tam zamanlı => full_time
YARI ZAMANLI => part_time
Dönemsel => temporary
Stajyer => internship
Μερική απασχόληση => part_time
비정규직 =>
파견직, 시간제 => temporary part_time
بدوام كامل => full_time
عقد مؤقت => temporary
متعاقد معه =>
Karyawan Kontrak => contract
OTHER =>
"""
TITLES = """
Ausbilder für Auszubildende =>
Intern Begeleider =>
Personaldisponent in der Zeitarbeit =>
Finance Intern => internship
Internal Auditor =>
Stage - Assistant marketing => internship
Stage Manager =>
Stage Electrician =>
Early Stage Investor =>
Referent Ausbildung =>
Apprentice Joiner => apprenticeship
Apprenticeship Assessor =>
Volunteer Driver => volunteer
Volunteer Services Manager =>
Contracts Administrator =>
Analyst (6 month contract) => contract
Analyst - 12 Month FTC => temporary
Temporary Works Designer =>
Temporary Office Manager => temporary
Minijobber Lager => part_time
"""
TEXTS = """
Die Stelle ist teilzeitfähig. =>
Je hebt 25 vrije dagen bij een fulltime dienstverband. =>
Poste à temps complet ou temps partiel. => full_time part_time
Se ofrece contrato temporal. => temporary
This is a part-time role in our shop. => part_time
Job Types: Full-time, Contract => full_time contract
Wir suchen Sie in Vollzeit. => full_time
Poste en CDD de 6 mois. => temporary
A 12 month fixed-term contract. => temporary
This is not a full-time position. =>
It may lead to a full-time role. =>
Full-time employees get a bike. =>
You have internship experience and review each contract. =>
Du hast eine abgeschlossene Ausbildung. =>
Je werkt met intern personeel. =>
Vollzeit, unbefristet, Standort: Kassel oder ein anderes unserer Lager => full_time
Job Type: Full-timePay: $20 an hour => full_time
This is a part-time job with the possibility of more hours. => part_time
Wir bieten eine unbefristete Vollzeitstelle. => full_time
The work is an initial 6 month contract. => contract
Oferujemy umowę B2B. => contract
Pensum: 60 - 100% => full_time part_time
We sell B2B software. =>
Toutes les portes de l'emploi : intérim, CDD, CDI. =>
"""


@pytest.mark.parametrize(
    ("argument", "case"),
    [
        (name, case)
        for name, block in (("label", LABELS), ("title", TITLES), ("text", TEXTS))
        for case in block.strip().splitlines()
    ],
)
def test_types(argument, case):
    words, types = case.split(" =>")
    assert [found.value for found in employment_types(**{argument: words})] == types.split()


def test_the_label_ranks_first():
    found = employment_types(["Part-time"], "Full-time Intern", "This is a temporary role.")
    assert [(item.value, item.text, item.method) for item in found] == [
        ("part_time", "Part-time", "structured"),
        ("internship", "Intern", "rule"),
    ]
