"use strict";

pages["without-language"] = {
  title: "Without a language",
  lead: "Jobs that do not require a language. An ad written in it counts as requiring it; one without a full description is unknown.",
  needs: "listing",
  show(selection) {
    const all = select(selection);
    const common = commonest(all, "languages_needed");
    const suggested = common.find((code) => code !== "en") ?? "en";
    const codes = params("without_language").length ? params("without_language") : [suggested];
    const names = codes.map((code) => label("languages_needed", code)).join(" or ");
    const chosen = { ...selection, without_language: codes };
    const [open, needing] = [select(chosen), among(all, "languages_needed", codes)];
    const told = open.length + needing.length;
    const ofTold = (jobs) =>
      joined([told >= MIN_SAMPLE && percent(jobs.length / told), `of ${plural(told, "job")} that tell`], " ");
    const choice = picker({
      title: "Language",
      name: "without_language",
      of: "languages_needed",
      jobs: () => all,
      chosen: codes,
    });
    return [
      controls(el("span.labelled", "I don't speak", choice), currencyPicker(chosen)),
      tiles(
        tile("Do not require it", whole(open.length), ofTold(open)),
        tile("Require it", whole(needing.length), ofTold(needing)),
        tile("Unknown", whole(all.length - told), "no full description"),
        payTile(chosen),
      ),
      jobsCard(`Jobs without ${names}`, open),
      chartGrid(["top_roles", "top_cities", "top_companies", "leading_skills"], chosen),
    ];
  },
};

pages.pairs = {
  title: "Skill pairs",
  lead: "Which skills are asked for together, and what those jobs pay.",
  show(selection) {
    const [skill] = params("skills");
    const choice = picker({
      title: "Any skill",
      name: "skills",
      of: "skills",
      jobs: () => known(select(selection), "skills"),
      many: false,
    });
    return [
      controls(el("span.labelled", "Pairs with", choice), currencyPicker(selection)),
      skill
        ? partnersCard(skill, selection)
        : chartGrid(["pay_by_skill_pair", "skill_premium", "skills_together"], selection),
    ];
  },
};

function partnersCard(skill, selection) {
  const chosen = { ...selection, skills: skill };
  const partners = measure({ kind: "Share", by: "skills", top: 26 }, chosen);
  const { rows, currency } = measure({ kind: "Pay", by: "skills" }, chosen);
  const pays = new Map(rows.map((row) => [row.key, row]));
  const line = ({ key, jobs, share }) => {
    const pay = pays.get(key);
    const name = el(
      "a",
      { href: link({ skills: [...new Set([skill, key])] }, "jobs") },
      key === skill ? `All with ${skill}` : `${skill} + ${key}`,
    );
    const median = pay ? money(pay.p50, currency) : el("span.faint", "Too few");
    return [name, meter(share), percent(share), whole(jobs), median, pay ? whole(pay.jobs) : ""];
  };
  const titles = ["Pair", "", "Share", "Jobs", "Median pay", "With pay"];
  return card(
    `What goes with ${skill}`,
    "Pay is stated pay for a full-time year.",
    partners.verdict ? el("p.verdict", catalogue.verdicts[partners.verdict]) : table(titles, partners.rows.map(line)),
    el("p.caption", caption(catalogue.charts.top_skills, partners)),
  );
}
