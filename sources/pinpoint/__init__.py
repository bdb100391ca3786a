from jobextract.source import Fields, Http, Pages, Posting
from jobextract.source.employer import SUBDOMAIN, NamelessSource, site_name
from jobextract.source.parts import address_in, pay_range, placed, reference, sections

TEXTS = ("description", "key_responsibilities", "skills_knowledge_expertise", "benefits")


class Pinpoint(NamelessSource):
    """Boards on Pinpoint. A target is a board's name or address: acme, or acme.pinpointhq.com."""

    name = vendor = "pinpoint"
    known_target = "jed"
    default_base_url = "https://{target}.pinpointhq.com"
    board_patterns = ("*.pinpointhq.com",)
    addresses = (r"(?!(?:developers|help)\.){board}\.pinpointhq\.com",)
    board_name = SUBDOMAIN
    reads_pages = True  # some employers close their board in robots.txt
    entries_at = "data"
    min_fill = {"title": 0.99, "url": 0.99, "description": 0.9}
    ignored_fields = ("path", "employment_type", "workplace_type_text", "reporting_to", "department")

    def pages(self, http: Http, target: str) -> Pages:
        host = self.host(target)
        return [http.get(f"{host}/postings.json", about=lambda _: self.ask_employer(http, f"{host}/", site_name))]

    def normalise(self, ad: Fields) -> Posting:
        figures = (ad.get(f"compensation_{part}") for part in ("minimum", "maximum", "currency", "frequency"))
        pay, sentence = pay_range(*figures), ad.get("compensation")
        return Posting(
            source_id=ad.require("id"),
            title=ad.get("title"),
            url=ad.get("url"),
            requisition_id=reference(ad.get("job.requisition_id")),
            description=sections((ad.get(f"{field}_header"), ad.get(field)) for field in TEXTS),
            company=self.employer(ad),
            expires=ad.get("deadline_at"),
            location=placed(ad.get("location.name"), address_in(ad.get("location"), region="province")),
            work_mode=ad.get("workplace_type"),
            employment_type=ad.get("employment_type_text"),
            salary=(pay or sentence) if ad.get("compensation_visible") else None,
        )
