import re

from jobextract.source import Json, Reply

from ..australian import LaidOutSite, html_at, labelled, text_at


class ProBono(LaidOutSite):
    """Pro Bono Australia, a board for the social sector, from Common Crawl."""

    name = "probono"
    url_patterns = ("probonoaustralia.com.au/jobs/*",)

    def job_posting(self, reply: Reply) -> Json:
        page = reply.soup()
        facts = labelled(page, ".org-basic-info p.org-add > b")
        role, pay = html_at(page, "#about-role"), facts.get("salary")
        return {
            "title": text_at(page, "h1"),
            "description": role and role + html_at(page, "#about-organisation"),
            "hiringOrganization": facts.get("organisation"),
            "validThrough": facts.get("application closing date"),
            "jobLocation": re.sub(r"^([^()]+?) ?\(([^()]+)\)$", r"\2, \1", facts.get("location", "")),  # broad (narrow)
            "baseSalary": pay and f"{pay} {facts.get('salary type', '')}".strip(),
            "employmentType": facts.get("work type"),
        }
