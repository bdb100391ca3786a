"use strict";

const PROFILE_SKILLS = 12; // a role is known by its commonest skills

pages["my-skills"] = {
  title: "My skills",
  lead: "Name what you know, to see the roles that fit and what to learn next.",
  needs: "listing",
  show(selection) {
    const mine = params("have");
    const jobs = known(select(selection), "skills");
    const suggested = commonest(jobs, "skills", 40)
      .filter((skill) => !mine.includes(skill))
      .slice(0, mine.length ? 8 : 24);
    const chooser = card(
      "Your skills",
      null,
      el(
        ".chips.large",
        picker({ title: "Find a skill", name: "have", of: "skills", jobs: () => jobs, keepsTitle: true }),
        mine.map((skill) =>
          el("a.chip.good", { href: link({ have: mine.filter((other) => other !== skill) }) }, `${skill} ×`),
        ),
        suggested.map((skill) => el("a.chip.plain", { href: link({ have: [...mine, skill] }) }, `+ ${skill}`)),
      ),
    );
    if (!mine.length) return chooser;
    const matching = among(jobs, "skills", mine);
    const score = (job) =>
      column("skills")[job].filter((skill) => mine.includes(skill)).length - missingSkills(job, mine).length / 2;
    return [
      chooser,
      grid(fittingRoles(jobs, mine), skillsToLearn(matching, mine)),
      jobsCard("Jobs that match best", matching, score),
    ];
  },
};

function missingSkills(job, mine) {
  return counted("skills")[job].filter(
    (skill) => !mine.includes(skill) && !column("skills_optional")[job].includes(skill),
  );
}

function fittingRoles(jobs, mine) {
  const sum = (rows) => rows.reduce((total, row) => total + row.jobs, 0);
  const fits = [...groupBy(jobs, (job) => column("role")[job])].map(([role, members]) => {
    const { rows, sample } = shareOf(members, { by: "skills", top: PROFILE_SKILLS });
    const [has, lacks] = [true, false].map((isMine) => rows.filter((row) => mine.includes(row.key) === isMine));
    return { role, sample, lacks, covered: sum(has), fit: sum(has) / sum(rows) };
  });
  const best = fits
    .filter(({ covered }) => covered >= MIN_SAMPLE)
    .sort((one, other) => other.fit - one.fit)
    .slice(0, 8);
  const line = ({ role, sample, lacks, fit }) =>
    rankedLine(
      link({ role }, "roles"),
      label("role", role),
      percent(fit),
      fit,
      joined([
        plural(sample, "job"),
        lacks.length &&
          `to learn: ${lacks
            .slice(0, 3)
            .map((row) => row.key)
            .join(", ")}`,
      ]),
    );
  const about = `How much of the demand for a role's ${PROFILE_SKILLS} commonest skills you cover.`;
  return card("Roles that fit", about, best.length ? best.map(line) : el("p.verdict", catalogue.verdicts["too few"]));
}

function skillsToLearn(matching, mine) {
  const missing = new Map(matching.map((job) => [job, missingSkills(job, mine)]));
  const wanted = [...groupBy(matching, (job) => missing.get(job))]
    .sort((one, other) => other[1].length - one[1].length)
    .slice(0, 8);
  const line = ([skill, jobs]) => {
    const last = jobs.filter((job) => missing.get(job).length === 1).length;
    const note = joined([plural(jobs.length, "job"), last && `the only skill you lack for ${whole(last)}`]);
    return rankedLine(
      link({ have: [...mine, skill] }),
      skill,
      percent(jobs.length / matching.length),
      jobs.length / matching.length,
      note,
    );
  };
  const about = `What the ${plural(matching.length, "job")} that name one of your skills also require.`;
  const isEnough = matching.length >= MIN_SAMPLE && wanted.length;
  return card(
    "What to learn next",
    about,
    isEnough ? wanted.map(line) : el("p.verdict", catalogue.verdicts["too few"]),
  );
}

function rankedLine(href, name, figure, length, note) {
  return el("a.line", { href }, el("p", el("span", name), el("strong", figure)), meter(length), el("small", note));
}
