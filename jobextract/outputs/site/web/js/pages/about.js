"use strict";

const METHOD = {
  "These are ads, not the labour market":
    "Many jobs are never advertised, and each source sees only some of the ads. " +
    "A figure describes the ads collected here. More ads in a month may only mean that more were collected.",
  "A job counts once": "Copies of one vacancy, on several sites or posted again, are merged into one job.",
  "Software reads the ads":
    "Roles, skills, levels and the like are read from each ad by rules and small models, which make mistakes. " +
    "Open a job to see the words behind each value.",
  "Every figure names its base": "The line under a chart says how many jobs it rests on, and how many were left out.",
  "Silence is shown":
    "A share is of all ads whose text could be read, so those that do not say appear as “Not stated”.",
  "Figures are uncertain":
    "Shares, medians and premiums have a 95% interval, which allows for one employer's ads being alike. " +
    "It covers chance, not a one-sided collection. A figure from few jobs or employers is marked “thin”.",
  "Pay is what ads state":
    "It is the middle of the stated range, for a full-time year, converted to one currency but not adjusted for " +
    "prices. Internships are left out, and job boards' estimates are shown apart. " +
    "Employers that state pay may differ from those that do not.",
  "Trends compare like with like":
    "A chart over time uses only the data sets that are present in every period shown, and names them. " +
    "It stops where a data set's roles change suddenly, since that is usually another search. " +
    "A single scrape has none, since of earlier months it holds only the ads that stayed open.",
};

pages.about = {
  title: "About the data",
  lead: "Where these jobs come from, and how the figures are made.",
  handlesEmpty: true,
  show: () => [
    card(
      "Method",
      null,
      el(
        "dl.method",
        Object.entries(METHOD).map(([title, text]) => el("div", el("dt", title), el("dd", text))),
      ),
    ),
    dataSetsCard(),
  ],
};

function dataSetsCard() {
  const members = groupBy(ALL_JOBS, (job) => column("dataset")[job]);
  const row = ([dataset, count]) => {
    const jobs = members.get(dataset);
    const days = [...counts(jobs, "posted_at").keys()].sort();
    const countries = commonest(jobs, "country").map((code) => label("country", code));
    return [
      el("a", { href: link({ ...noFilters(), dataset }, "overview") }, label("dataset", dataset)),
      whole(count),
      joined([countries[0], countries.length > 1 && `and ${countries.length - 1} more`], " ") || "Not stated",
      days.length ? `${day(days[0])} to ${day(days.at(-1))}` : "Not stated",
    ];
  };
  const about = "A data set is one source, or files that were collected in the same way.";
  const titles = ["Data set", "Jobs", "Countries", "Posted"];
  return members.size > 0 && card("Data sets", about, table(titles, tally(ALL_JOBS, "dataset").map(row)));
}
