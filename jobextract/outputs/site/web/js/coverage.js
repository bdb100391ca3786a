"use strict";
// Says in words which jobs a site, a view or a downloaded chart covers.

const FILTER_TITLES = { ...FILTERS, skills: "Skills", company_id: "Employer", experience: "Experience" };
const FLAG_WORDS = {
  is_tech: ["Technology roles", "Roles outside technology"],
  tech: ["Technology roles"],
  live: ["Live jobs", "Jobs that are not live"],
  sponsor: ["Registered visa sponsors", "Employers that are not registered sponsors"],
  visa: ["Sponsor or visa offered", "No sponsor and no visa offered"],
  agency: ["Ads of agencies", "No agencies"],
  where: ["A further condition set by the publisher"],
};

/** A phrase for each filter of a selection: "Technology roles", "Country: Germany or Austria". */
function filterPhrases(selection) {
  const phrase = ([name, value]) => {
    if (value == null || value.length === 0 || SINGLE_VALUES.includes(name)) return null;
    if (name in FLAG_WORDS) return FLAG_WORDS[name][value ? 0 : 1];
    if (name === "salary_min") return `Pay from ${money(value, selection.currency)} a year`;
    if (name.startsWith("new_")) return `First seen ${name.replace("new_", "")} ${day(value)}`;
    const [of, test] = catalogue.tests[name] ?? [];
    const names = [value].flat().map((key) => (of ? label(of, key) : key));
    const listed = names.join(test === "all" ? " and " : " or ");
    return test === "none" ? `Without ${listed}` : `${FILTER_TITLES[name] ?? words(name)}: ${listed}`;
  };
  const posted = postedText(selection);
  return [...Object.entries(selection).map(phrase), posted && `Posted: ${posted}`].filter(Boolean);
}

/** The site's line: the filters it was built with, then its jobs, countries, dates and data sets. */
function coverage() {
  const { countries, datasets, first_day: from, last_day: to } = facts.covers;
  const month = (iso) => day(iso).replace(/^\d+ /, "");
  return joined([
    ...filterPhrases(facts.covers.filters),
    joined([plural(facts.size, "job"), countries > 1 && `in ${whole(countries)} countries`], " "),
    from && `posted ${[...new Set([month(from), month(to)])].join(" to ")}`,
    datasets > 1 && `from ${whole(datasets)} data sets`,
  ]);
}

function coverageLine() {
  return el("p.coverage", coverage(), " · ", el("a", { href: link({}, "about") }, "About the data"));
}
