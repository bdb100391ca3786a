import pytest

from jobextract.derive import derive, find_languages
from jobextract.schema import Row


def brief(found):
    """'de:B2 fr?' is German at B2, required, and optional French."""
    needs = [one.value for one in found]
    return " ".join(n.code + (f":{n.level}" if n.level else "") + ("" if n.required else "?") for n in needs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("German (C1) and English (B2)", "de:C1 en:B2"),
        ("Fluency in English, Spanish and Italian", "en:C1 es:C1 it:C1"),
        ("Fluent in English, Dutch is a plus", "en:C1 nl?"),
        ("Fluent in English and German, French would be an advantage.", "en:C1 de:C1 fr?"),
        ("Excellent English and preferably some Danish", "en:C1 da?"),
        ("English is required; knowledge of Polish is nice to have.", "en pl?"),
        ("Fluent English, SAP knowledge is a plus", "en:C1"),
        ("Native Swedish speaker", "sv:C2"),
        ("You speak Dutch or French.", "nl? fr?"),
        ("You speak English and either Dutch or French.", "en nl? fr?"),
        ("Our working language is English.", "en"),
        ("Bilingual (English/Spanish) preferred", "en? es?"),
        ("Must be able to read and write English.", "en"),
        ("Nice to have:\n- Japanese language skills", "ja?"),
        ("Languages: English, Arabic", "en ar"),
        ("Both English and Portuguese are essential.", "en pt"),
        ("You don't need to speak Dutch, but your English must be fluent.", "en:C1"),
        ("Fluent German required (English is a bonus)", "de:C1 en?"),
        ("Neither German nor French is required.", ""),
        ("Imprescindible inglés y catalán", "en ca"),
        ("No Swedish required.", ""),
        ("Strong knowledge of German tax law and the French market", ""),
        ("Free German language courses", ""),
        ("Please send your CV in English.", ""),
        ("A Dutch scale-up with Italian roots", ""),
        ("Good communication with our Spanish and Greek suppliers", ""),
        ("Excellent eye for detail and polish.", ""),
        ("Sehr gute Deutsch- und gute Englischkenntnisse", "de:C1 en:B2"),
        ("Verhandlungssicheres Deutsch, Französisch von Vorteil", "de:C1 fr?"),
        ("Gute Kenntnisse der deutschen und englischen Sprache", "de:B2 en:B2"),
        ("Du sprichst fließend Deutsch und idealerweise auch Italienisch.", "de:C1 it?"),
        ("Deutsch und Englisch in Wort und Schrift", "de en"),
        ("Deutschkenntnisse sind nicht erforderlich.", ""),
        ("Marktführer im deutschsprachigen Raum", ""),
        ("Die Deutsche Bahn ist unser Kunde.", ""),
        ("Goede beheersing van de Nederlandse en Engelse taal", "nl:B2 en:B2"),
        ("Je spreekt vloeiend Nederlands; Duits is een pré.", "nl:C1 de?"),
        ("Anglais courant exigé, l'allemand est un plus.", "en:C1 de?"),
        ("Vous maîtrisez le français et l'anglais.", "fr en"),
        ("Leader français de la menuiserie", ""),
        ("Gute Deutsch- und Englischkenntnisse, Französischkenntnisse von Vorteil", "de:B2 en:B2 fr?"),
        ("Kenntnisse in SQL sind von Vorteil Sehr gute Deutschkenntnisse", "de:C1"),
        ("Nivel alto de inglés. Se valorará francés.", "en:C1 fr?"),
        ("Flytande svenska och engelska i tal och skrift", "sv:C1 en:C1"),
        ("Znajomość języka angielskiego na poziomie B2, mile widziany niemiecki", "en:B2 de?"),
        (None, ""),
        (float("nan"), ""),
    ],
)
def test_reads_the_text(text, expected):
    assert brief(find_languages(text)) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [("Buyer with Czech", "cs"), ("Finnish-speaking Agent", "fi"), ("French Polisher", ""), ("Italian Chef", "")],
)
def test_reads_the_title(title, expected):
    assert brief(find_languages(None, title=title)) == expected


def test_the_sources_field_ranks_first():
    row = Row(title="Clerk", languages_raw="French (Fluent), Italian (Basic)", description="French is a plus.")
    derive(row)
    assert [(need.code, need.level) for need in row.languages] == [("fr", "C1"), ("it", "A2")]
    assert row.languages_required == ["fr", "it"]
    assert {e.method for e in row.evidence if e.field == "languages"} == {"structured"}
