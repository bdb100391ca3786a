"use strict";
// Lists of jobs. A page that shows one says `needs: "listing"`.

const PERIODS = {
  hour: "an hour",
  day: "a day",
  week: "a week",
  fortnight: "a fortnight",
  month: "a month",
  year: "a year",
};

/** Live jobs first and ended ones last; then the best `score`, then the newest. */
function ranked(jobs, score = () => 0) {
  const { day } = data.listing;
  const standing = (job) => (first("live", job) ? 0 : hasEnded(job) ? 2 : 1);
  const lines = jobs.map((job) => ({ job, standing: standing(job), score: score(job), day: day[job] ?? "" }));
  lines.sort((a, b) => a.standing - b.standing || b.score - a.score || compare(b.day, a.day));
  return lines.map(({ job }) => job);
}

function hasEnded(job) {
  return ["closed", "expired"].includes(first("status", job));
}

function payText(job) {
  const { salary_min, salary_max, salary_period, salary_is_estimate } = data.listing;
  const shown = (amount) => amount !== null && money(amount, first("salary_currency", job), { exact: true });
  const [low, high] = [shown(salary_min[job]), shown(salary_max[job])];
  if (!low && !high) return null;
  const figures = low === high ? low : !high ? `From ${low}` : !low ? `Up to ${high}` : `${low} – ${high}`;
  return joined([figures, PERIODS[salary_period[job]], salary_is_estimate[job] && "(estimate)"], " ");
}

function placeText(job) {
  return joined([first("city", job) ?? first("region", job), ...labelsOf("country", job)], ", ");
}

function badges(job) {
  return [
    first("live", job) && el("span.chip.good", "Live"),
    hasEnded(job) && el("span.chip.bad", labelsOf("status", job)),
    first("sponsor", job) && el("span.chip.warm", "Registered sponsor"),
    ["work_mode", "seniority"].flatMap((name) => labelsOf(name, job)).map((text) => el("span.chip", text)),
  ];
}

function monogram(name) {
  const hue = [...name].reduce((sum, letter) => sum * 7 + letter.codePointAt(0), 0) % 360;
  const node = el(".monogram", { "aria-hidden": "true" }, name.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? "·");
  node.style.setProperty("--hue", hue || 0);
  return node;
}

function jobRow(job) {
  const { id, title, attribution } = data.listing;
  const [company] = labelsOf("company_id", job);
  const skills = (counted("skills")[job] ?? []).slice(0, 4);
  return el(
    "a.job",
    { href: link({ job: id[job] }) },
    monogram(company ?? title[job] ?? ""),
    el(
      ".what",
      el("h3", { dir: "auto" }, title[job]),
      el("p", joined([company, placeText(job)])),
      el(
        ".chips",
        badges(job),
        skills.map((skill) => el("span.chip.plain", skill)),
      ),
      attribution[job] && el("small", attribution[job]),
    ),
    el(".terms", el("strong", payText(job)), el("p", day(data.listing.day[job]))),
  );
}

/** The first of these jobs, and a button for more. */
function jobList(jobs, step = 25) {
  const rows = el(".jobs");
  const more = el("button.button.more", { onclick: showMore }, "Show more");
  function showMore() {
    rows.append(...jobs.slice(rows.children.length, rows.children.length + step).map(jobRow));
    more.hidden = rows.children.length === jobs.length;
  }
  showMore();
  return jobs.length ? [rows, more] : el("p.verdict", "No job fits. Try fewer words or filters.");
}

function jobsCard(title, jobs, score) {
  return card(title, `${plural(jobs.length, "job")}, live ones first.`, jobList(ranked(jobs, score), 6));
}
