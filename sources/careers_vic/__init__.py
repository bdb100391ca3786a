from jobextract.source import Json, Reply

from ..australian import LaidOutSite, html_at, labelled, text_at


class CareersVic(LaidOutSite):
    """The Victorian Government's jobs, from Common Crawl."""

    name = "careers_vic"
    url_patterns = ("careers.vic.gov.au/job/*",)

    def job_posting(self, reply: Reply) -> Json:
        page = reply.soup()
        facts = labelled(page, ".txt-info .txt-bold")
        places = (facts.get("location") or facts.get("work location") or "").splitlines()  # each is "region | place"
        return {
            "title": text_at(page, ".txt-title"),
            "description": html_at(page, ".txt-pre-line"),
            "hiringOrganization": facts.get("organisation"),
            "datePosted": facts.get("job posted"),
            "validThrough": facts.get("closes"),
            "jobLocation": [
                ", ".join([*map(str.strip, place.split("|")[::-1]), "Victoria, Australia"]) for place in places
            ],
            "baseSalary": facts.get("salary") or facts.get("salary range"),
            "employmentType": facts.get("job type") or facts.get("work type"),
            "_requisition": facts.get("reference"),
        }
