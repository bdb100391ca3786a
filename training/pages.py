"""Trains the page model and the verdict's weights, and writes them into the package.

    python -m training.pages ../shared DOWNLOADS

training/README.md describes the inputs.
"""

import gzip
import re
import zlib
from functools import reduce
from html import escape
from operator import or_
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

import click
import numpy as np
from scipy import optimize, sparse, special

from jobextract.extract.pages import Page, model
from jobextract.extract.pages.lines import read_lines
from jobextract.extract.pages.verdict import signals
from jobextract.extract.pages.visible import VisiblePage
from jobextract.lexicon.entry_files import read_entries
from jobextract.schema import Json, Reply
from training import page_inputs
from training.network import Network
from training.published import Published

HERE = Path(__file__).parent
AD, PROSE, JOB, EMPLOYER, PLACE, ADVICE, OTHER = range(7)  # the model's outputs
ONLY_FOR_AN_AD = ("invites_to_apply", "ad_prose", "job_title_over_ad_prose")  # the verdict may stop before these
HEADS = (model.PASSAGE_OUTPUTS, model.NAME_OUTPUTS)
BITS, WIDTH, BATCH = 18, 16, 256
OFFICIAL_TITLES = 60_000
RATES = (0.3, 0.15)  # one for each pass
TEMPERATURE = 1.3
PLAIN_ADS = 300  # ads of the tables that the verdict sees as bare pages, for their languages
BARE_ADDRESSES = ("https://a.example/careers/x-y/", "https://a.example/job.html", "https://a.example/x-y")
RIDGE = 0.15
AD_WEIGHT, BARE_WEIGHT = 2.0, 0.4  # of a real ad and of a made-up page, against a real page that is no ad
SCRIPT = re.compile(rb"(?is)<script\b.*?</script>")

Example = tuple[str, int]


def ad_examples(ads: list[Json], random: Random) -> list[Example]:
    examples = []
    for ad in ads:
        found = model.passages(filter(None, map(str.strip, (ad.get("description") or "").splitlines())))
        examples += [(text, AD) for text in random.sample(found, min(len(found), 3)) if len(text) > 80]
        named = ((ad.get("title"), JOB), (ad.get("company"), EMPLOYER), (ad.get("location_raw"), PLACE))
        examples += [(text, output) for text, output in named if text]
        headings = re.findall(r"(?m)^\W*(\w[^\n:]{3,50})[:?]\W*$", ad.get("description") or "")
        examples += [(text, OTHER) for text in headings[:3]]
    return examples


def page_examples(case: Json, random: Random) -> list[Example]:
    """Return some prose and some short lines of a page that is no ad. A list's lines name jobs, and are left out."""
    page = read_page(case)
    lines = read_lines(page.tree)
    prose = model.passages(line.text for line in lines if line.weight)
    examples = [(text, PROSE) for text in random.sample(prose, min(len(prose), 25))]
    if case["kind"] == "nonjob":
        short = [line.text for line in lines if 2 < len(line.text) < 120]
        short = [page.title, *random.sample(short, min(len(short), 40))]
        examples += [(text, OTHER) for text in short + [line.text for line in lines if line.heading][:10]]
    return examples


def sentence_examples(path: Path, random: Random) -> list[Example]:
    """Return ordinary prose of one language, lest the model take a language that it knows only from ads for an ad."""
    sentences = path.read_text("utf-8").splitlines()
    examples = [(text, PROSE) for text in model.passages(sentences)]
    for sentence in sentences:
        start = sentence.find(" ", random.randrange(len(sentence) // 2 + 1)) + 1
        examples.append((" ".join(sentence[start:].split()[: random.randint(1, 7)])[: random.randint(8, 60)], OTHER))
    return examples + [(max(sentence.split() or [""], key=len)[:20], OTHER) for sentence in sentences]


def official_examples(published: Published, random: Random) -> list[Example]:
    """Return some of the occupations that the title model learns from, in all of ESCO's languages."""
    titles = sorted({title for title, _ in published.esco_labels() + published.onet_titles()})
    return [(title, JOB) for title in random.sample(titles, min(len(titles), OFFICIAL_TITLES))]


def written_examples(ads: list[Json], random: Random) -> list[Example]:
    """Return the title model's written titles, and the lines of page_lines.txt."""
    entries = [entry for path in sorted(HERE.glob("titles/*.txt")) for entry in read_entries(path)]
    titles = [title for entry in entries if entry.group != "none" for title in entry.terms]
    english = [title for entry in entries if entry.group != "none" and entry.value == "en" for title in entry.terms]
    examples = [(title, JOB) for title in titles]
    named = [ad for ad in ads if ad.get("company") and ad.get("location_raw")]
    fillers = [term for entry in entries if entry.group == "none" for term in entry.terms]
    for title in [*titles, *(ad["title"] for ad in ads)]:  # a team, place or employer often follows
        ad = random.choice(named)
        rest = random.choice([random.choice(fillers), ad["company"], ad["location_raw"], _some_words(ad, random)])
        examples.append((f"{title} {rest}", JOB))
    written = list(read_entries(HERE / "page_lines.txt"))
    for entry in (entry for entry in written if entry.group == "ad"):
        examples += [(" ".join(random.sample(entry.terms, random.randint(3, 7))), AD) for _ in range(250)]
    outputs = {"job": JOB, "other": OTHER, "advice": ADVICE}
    for line, group in ((line, entry.group) for entry in written if entry.group in outputs for line in entry.terms):
        for ad in random.sample(named, 60 if "{" in line else 8):
            job = random.choice([ad["title"], random.choice(english)])
            values = {"job": job, "employer": ad["company"], "place": ad["location_raw"], "n": random.randint(2, 999)}
            examples.append((line.format(**values), outputs[group]))
    return examples


def _some_words(ad: Json, random: Random) -> str:
    words = (ad.get("description") or "").split() or [""]
    start = random.randrange(len(words))
    return " ".join(words[start : start + random.randint(1, 4)])[:40]


def train_model(examples: list[Example], random: Random) -> None:
    network = Network(BITS, WIDTH, sparse.csr_array(np.eye(OTHER + 1, dtype=np.float32)), HEADS)
    numbers = np.random.default_rng(1)
    for rate in RATES:
        random.shuffle(examples)
        losses = []
        for start in range(0, len(examples), BATCH):
            texts, outputs = zip(*examples[start : start + BATCH], strict=True)
            answers = [([output], []) if output < JOB else ([], [output - JOB]) for output in outputs]
            losses.append(network.step(texts, answers, rate, numbers))
        click.echo(f"{len(examples):,} texts, loss {np.mean(losses):.3f}")
    network.save(model.FOLDER, [text for text, _ in examples[:3000]], TEMPERATURE)


def train_verdict(cases: list[Json], ads: list[Json], random: Random) -> None:
    """Fit a logistic regression. Each page counts twice: with its address, and as a saved file without one."""
    labelled = [(read_page(case), is_ad(case), AD_WEIGHT if is_ad(case) else 1.0) for case in cases]
    labelled += [(bare_page(ad, ad["title"], random), True, BARE_WEIGHT) for ad in ads]
    entries = read_entries(HERE / "page_lines.txt")
    advice = [line for entry in entries if entry.group == "advice" for line in entry.terms]
    for ad in ads[: len(ads) // 4]:  # an article may quote a whole ad
        heading = random.choice(advice).format(job=ad["title"], employer=ad["company"], place="", n=7)
        labelled.append((bare_page(ad, heading, random), False, BARE_WEIGHT))
    rows, answers, counts = [], [], []
    for page, answer, count in labelled:
        visible = VisiblePage(page)
        if len(visible.text) > 100 and (visible.title or not answer):  # else no ad could come of it
            rows += [reduce(or_, signals(page, url, visible)) for url in (page.url, None)]
            answers += [answer, answer]
            counts += [count, count]
    values, signs = np.array([list(row.values()) for row in rows]), np.where(answers, 1.0, -1.0)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins, shrunk = signs * (values @ weights), np.append(0, weights[1:])
        gradient = 2 * RIDGE * shrunk - values.T @ (signs * counts * special.expit(-margins))
        return np.logaddexp(0, -margins) @ counts + RIDGE * shrunk @ shrunk, gradient

    bounds = [(0 if name in ONLY_FOR_AN_AD else None, None) for name in rows[0]]
    weights = optimize.minimize(loss, np.zeros(values.shape[1]), jac=True, bounds=bounds).x
    click.echo(f"{len(rows):,} readings of pages, {(signs * (values @ weights) < 0).sum()} judged wrongly")
    lines = [f"{name} = {weight:.2f}\n" for name, weight in zip(rows[0], weights, strict=True)]
    head = "# The log-odds that each signal of verdict.py adds. Written by `python -m training.pages`.\n"
    (model.FOLDER / "verdict.toml").write_text("".join([head, *lines]), "utf-8", newline="")


def read_page(case: Json) -> Page:
    body = case["file"].read_bytes()
    body = gzip.decompress(body) if case["file"].suffix == ".gz" else body
    return Page(Reply(url=case["url"], body=SCRIPT.sub(b"", body)))


def bare_page(ad: Json, heading: str, random: Random) -> Page:
    lines = ad["description"].splitlines()
    lines = lines[: random.choice([len(lines), len(lines), 12])]  # small employers write short ads
    text = "".join(
        f"<li>{escape(line[2:])}</li>" if line.startswith("- ") else f"<p>{escape(line)}</p>" for line in lines
    )
    title = random.choice([heading, f"{heading} | {ad['company']}", ad["company"] or "", "Job details"])
    tag = random.choice(["h1", "h1", "h2", "b"])
    body = f"<meta charset=utf-8><title>{escape(title)}</title><div><{tag}>{escape(heading)}</{tag}></div>{text}"
    return Page(Reply(url=random.choice(BARE_ADDRESSES), body=body.encode(errors="replace")))


def is_ad(case: Json) -> bool:
    return case["kind"] not in ("nonjob", "listing")


def is_for_verdict(case: Json) -> bool:
    """Return True for the pages that the model must not see, so that the verdict learns how it does on new sites."""
    return is_ad(case) or zlib.crc32(urlsplit(case["url"]).netloc.encode()) % 5 < (
        3 if case["kind"] == "listing" else 2
    )


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("downloads", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--verdict-only", is_flag=True, help="Keep the model, as after a change to the verdict's signals.")
def main(shared: Path, downloads: Path, verdict_only: bool) -> None:
    needed = [shared / "tables", shared / "pages", *(downloads / folder for folder in page_inputs.CHECKOUTS)]
    if missing := [str(folder) for folder in needed if not folder.is_dir()]:
        raise click.UsageError(f"There is no {', no '.join(missing)}. training/README.md says where to get each.")
    random, ads = Random(1), page_inputs.table_ads(shared / "tables")
    ads.sort(key=lambda ad: (len(ad.get("description") or "") < 800, random.random()))
    plain, ads = ads[:PLAIN_ADS], ads[PLAIN_ADS:]
    cases = page_inputs.labelled_pages(shared / "pages", downloads)
    if not verdict_only:
        published = Published(path for name in ("esco", "onet") for path in shared.glob(f"reference/{name}"))
        examples = ad_examples(ads, random) + official_examples(published, random)
        examples += [one for case in cases if not is_for_verdict(case) for one in page_examples(case, random)]
        examples += [one for path in page_inputs.sentence_files(downloads) for one in sentence_examples(path, random)]
        train_model([*dict.fromkeys(examples), *written_examples(ads, random)], random)
    random.seed(2)
    train_verdict(list(filter(is_for_verdict, cases)), plain, random)


if __name__ == "__main__":
    main()
