import pytest

from jobextract.normalise import detect_language

TEXTS = {
    "en": "We are looking for a baker who likes early mornings.",
    "de": "Wir suchen eine Bäckerin, die gern früh aufsteht.",
    "nl": "Wij zoeken een bakker die graag vroeg opstaat.",
    "fr": "Nous cherchons un boulanger qui aime se lever tôt.",
    "es": "Buscamos un panadero con experiencia para nuestro obrador en el centro.",
    "it": "Cerchiamo un fornaio che ami alzarsi presto la mattina.",
    "pt": "Procuramos um padeiro com experiência para a nossa equipa de produção.",
    "sv": "Vi söker en bagare som gillar tidiga morgnar.",
    "pl": "Szukamy piekarza, który lubi wcześnie wstawać do pracy.",
    "ja": "朝の仕事が好きなパン職人を募集しています。",
    "zh": "我们正在招聘一名喜欢早起的面包师。",
    "th": "เรากำลังมองหาคนทำขนมปังที่ชอบตื่นเช้า",
    "vi": "Chúng tôi đang tìm một thợ làm bánh thích dậy sớm.",
    "id": "Kami sedang mencari karyawan yang bisa bekerja sama dalam tim dan berpengalaman.",
    "tl": "Naghahanap kami ng panadero na mahilig gumising nang maaga.",
}


@pytest.mark.parametrize("code", TEXTS)
def test_languages(code):
    assert detect_language(TEXTS[code]) == code


@pytest.mark.parametrize(
    "text", ["Baker", "Apply now", "Python, SQL, Docker, Kafka, AWS, Linux, Git", "12 34 56 78 90 12", "経理"]
)
def test_too_little_to_tell(text):
    assert detect_language(text) is None


def test_product_names_do_not_drown_the_prose():
    assert detect_language("Work with Kafka, Flink, Jenkins, Grafana, Istio, Redis and Vue for the team") == "en"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Ofertas de empleo en Lugo - Panaderos.com Publicar anuncio Entrar", "es"),
        ("Выпечка ржаных булок, быстрый замес, приёмка сырья", "ru"),
        ("تحضير العجينة اليومية، صيانة الأفران، تنظيف المخبز", "ar"),
        ("负责 Java 和 MySQL 后端服务的开发与维护，三年以上经验", "zh"),
        ("Ogbufa ntakiri achicha ututu nkwadebe ofuma mgbe", None),
    ],
)
def test_lists_without_sentences(text, code):
    assert detect_language(text) == code


def test_the_larger_part_decides():
    assert detect_language(f"{TEXTS['en']} " * 4 + f"{TEXTS['de']} " * 30) == "de"
