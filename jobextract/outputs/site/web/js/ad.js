"use strict";
// One job in a panel: its ad, facts, sponsor entries, evidence and links.

const TEXT_WARNINGS = {
  truncated: "The source gave only the start of this ad.",
  missing: "The source gave no text for this ad.",
  wall: "The source gave a cookie or login notice in place of the ad.",
};

async function showAd(id) {
  const dialog = byId("ad");
  if (!id) return dialog.close();
  const content = await adContent(id).catch((error) => notice(error.message));
  if (param("job") !== id) return;
  fill(dialog, el("article", el("button.button.close", { onclick: () => dialog.close() }, "Close"), content));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

async function adContent(id) {
  const job = (await load("listing")).id.indexOf(id);
  if (job < 0) return notice("This job is not in the dashboard. It may have ended, or been merged with another.");
  const ad = (await load(`ads/${Math.floor(job / facts.ads_in_a_file)}`))[id];
  const optional = labelsOf("skills_optional", job);
  const text = { lang: ad.language, dir: "auto" };
  return [
    el("h2", { dir: "auto" }, ad.title),
    el("p.employer", joined([ad.company, placeText(job) || ad.location_raw])),
    el(".chips", badges(job)),
    controls(
      outsideLink("a.button.primary", ad.apply_url ?? ad.url, ad.apply_url ? "Apply" : "Open the original ad"),
      ad.apply_url && ad.url !== ad.apply_url ? outsideLink("a.button", ad.url, "Open the original ad") : null,
      outsideLink("a.button", ad.company_website, "Employer's site"),
    ),
    adFacts(job, ad),
    adSection("Sponsor registers", sponsorEntries(ad)),
    adSection("Skills", chips(labelsOf("skills", job).filter((skill) => !optional.includes(skill)))),
    adSection("Nice to have", chips(optional, "span.chip.plain")),
    adSection("Benefits", chips(labelsOf("benefits", job))),
    adSection("Summary, written by a model", ad.summary && el("p", ad.summary)),
    adSection("The ad", [
      TEXT_WARNINGS[ad.description_quality] && notice(TEXT_WARNINGS[ad.description_quality]),
      ad.description_html
        ? el(".prose", text, safeMarkup(ad.description_html))
        : el(".prose.plain", text, ad.description),
    ]),
    adSection("Evidence", ad.evidence && evidenceList(ad.evidence)),
    adSection("Flags", chips((ad.flags ?? []).map(words), "span.chip.warm")),
    adSection("Where it was found", [
      el("p", joined(labelsOf("sources", job), ", ")),
      el(
        "ul.links",
        (ad.urls ?? []).map((url) => el("li", outsideLink("a", url, url) ?? url)),
      ),
      ad.attribution && el("p.attribution", withLinks(ad.attribution)),
    ]),
  ];
}

function adSection(title, content) {
  return content ? el("section", el("h3", title), content) : null;
}

function adFacts(job, ad) {
  const named = (name) => joined(labelsOf(name, job), ", ");
  const [least, most] = [ad.experience_years_min, ad.experience_years_max];
  const language = ({ code, level, required }) =>
    joined([label("languages_named", code), level, !required && "(optional)"], " ");
  const known = {
    Pay: payText(job),
    Role: named("role"),
    Occupation: labelsOf("isco_groups", job).at(-1),
    Employment: named("employment_types"),
    Experience: least != null && (most > least ? `${least}–${most} years` : plural(least, "year")),
    Education: named("education"),
    Languages: joined((ad.languages ?? []).map(language), ", "),
    Visa: named("visa_sponsorship"),
    "Remote from": named("remote_countries"),
    Posted: day(ad.posted_at),
    Deadline: day(ad.expires_at),
    "Last seen": day(ad.last_seen),
  };
  return el(
    "dl.facts",
    Object.entries(known).map(([name, value]) => (value ? el("div", el("dt", name), el("dd", value)) : null)),
  );
}

function sponsorEntries({ sponsor_matches: matches }) {
  const cells = ({ name, register, number, method }) => [name, register, number ?? "", words(method)];
  return matches && table(["Registered as", "Register", "Number", "Matched by"], matches.map(cells));
}

function evidenceList(evidence) {
  const item = ({ field, value, text, method, note }) =>
    el(
      "li",
      el("strong", `${words(field)}: ${value}`),
      el("q", { dir: "auto" }, text),
      el("small", joined([method, note])),
    );
  return el(
    "details",
    el("summary", `The ad's own words behind ${plural(evidence.length, "value")}`),
    el("ul.evidence", evidence.map(item)),
  );
}

/** Some sources' terms ask for a link back. */
function withLinks(text) {
  return text
    .split(/(https?:\/\/[^\s)]*[^\s).,;])/)
    .map((part, index) => (index % 2 && outsideLink("a", part, part)) || part);
}
