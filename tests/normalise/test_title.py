import pytest

from jobextract.normalise import clean_title, parse_locations

CHANGED = """
Zeichner -/in EFZ => Zeichner EFZ
Elektriker (w/m/d) im Außendienst => Elektriker im Außendienst
Elektriker m|w|x => Elektriker
Tester [gn] => Tester
Tester (m-w-d) => Tester
Tester (m/w/divers), 80-100% => Tester
Tester (nights possible, all genders) => Tester (nights possible)
Technische:r Zeichner*in => Technischer Zeichner
Sozialpädagog:in => Sozialpädagoge
Bürokaufmann/-frau => Bürokaufmann
BuchhalterIn => Buchhalter
Koch / Köchin => Koch
Berater* Steuern => Berater Steuern
Chargé(e) d'accueil - F/H => Chargé d'accueil
Développeur·se web => Développeur web
Serveur / Serveuse (H/F) => Serveur
Camarero/a de sala => Camarero de sala
Operatore/trice CNC => Operatore CNC
Analista (a) => Analista
Monteur (m/v/x) => Monteur
Magazynier (k/m) => Magazynier
Specjalista/-tka ds. kadr => Specjalista ds. kadr
Welder - up to $38/hr + overtime => Welder
Welder £30k-£35k => Welder
Nurse Band 5 £30,000 => Nurse Band 5
Welder (€3.000 - €3.800 per maand) => Welder
Kế toán lương 10-15 triệu => Kế toán
Tester (100% Remote) => Tester
Remote - Tester => Tester
URGENT: Welder - Immediate Start!!! => Welder
🔥 Welder 🔥 Apply now => Welder
HEAD OF HR AND SAP PAYROLL => Head of HR and SAP Payroll
SENIOR Java Developer => Senior Java Developer
【急募】経理 => 経理
Welder - Munich => Welder
Welder (München) => Welder
Welder in Munich => Welder
Welder, Germany => Welder
Munich: Welder => Welder
Welder - Greater Munich Area | Hybrid => Welder
"""
UNCHANGED = """
UI/UX Designer | Developer (C/C++) | Engineer, R&D | Remote Sensing Analyst | Hybrid Cloud Architect | Urgent Care Nurse
401k Administrator | Engineer II | HVAC Technician | CEO | Manager - Retail | Head of Munich | Site Manager - Home Care
Director - $40m Bridge Project | Designer / Developer | SAP FI/CO Consultant
Check-in Agent | Manager (IT) | LinkedIn Marketer
Engineer - Data | Nurse - Night | Analyst - Finance | Manager - Sales
Driver (Class A) | Tutor - Reading | Remote | Cook/Server
"""


@pytest.mark.parametrize("case", CHANGED.strip().splitlines())
def test_cleaned(case):
    title, clean = case.split(" => ")
    assert clean_title(title, parse_locations("Munich, Bavaria, DE")) == clean


@pytest.mark.parametrize("title", UNCHANGED.strip().replace("\n", " | ").split(" | "))
def test_the_name_of_the_job_stays(title):
    assert clean_title(title, parse_locations("Munich, Bavaria, DE")) == title


@pytest.mark.parametrize(
    ("title", "place", "clean"),
    [
        ("Welder - Tulsa, OK", "Tulsa, Oklahoma", "Welder"),
        ("Welder - Salford", "Manchester, UK", "Welder"),
        ("Tutor, University of York", "York, UK", "Tutor, University of York"),
        ("Pfleger für „Fit 4 Bremen“", "Bremen", "Pfleger für „Fit 4 Bremen“"),
        ("Developer (C++, Utrecht)", "Utrecht", "Developer (C++, Utrecht)"),
        ("Tutor - Reading", "London, UK", "Tutor - Reading"),
    ],
)
def test_a_place_goes_if_it_is_near(title, place, clean):
    assert clean_title(title, parse_locations(place)) == clean


def test_only_a_whole_place_name_goes():
    assert clean_title("Area Manager - North - North Shields", ["North Shields, UK"]) == "Area Manager - North"
