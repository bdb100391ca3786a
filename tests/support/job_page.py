"""An invented job page."""

import json

BODY = """<p>Tarn Mill has ground oats beside the same river for two hundred years, and we are looking for a miller.</p>
<h2>Responsibilities</h2><ul><li>Dress the stones and set the gap for each grain</li><li>Keep the sluice clear</li></ul>
<h2>Requirements</h2><ul><li>Two years in food production of any kind</li><li>A head for heights</li></ul>"""
MENU = '<nav><a href="/">Home</a></nav><div class="cookieBanner">We store small files on your device.</div>'
SIMILAR = (
    "<h2>Similar jobs</h2><p>Location: Wick</p><p>A packer is wanted for the night shift at our northern depot.</p>"
)
JOB = {"id": 4471, "title": "Stone Miller", "description": BODY, "employmentType": "Full time", "location": "Kendal"}
MARKED = json.dumps(
    JOB | {"@type": "JobPosting", "hiringOrganization": "Tarn Mill", "jobLocation": "Kendal", "description": BODY * 2}
)


def page(facts="", title="Stone Miller | Tarn Mill", heading="<h1>Stone Miller</h1>", body=BODY):
    return f"""<title>{title}</title><meta property="og:site_name" content="Tarn Mill">{MENU}
        <main>{heading}{facts}<div>{body}</div><a href="/apply">Apply now</a>{SIMILAR}</main><footer>© Tarn</footer>"""
