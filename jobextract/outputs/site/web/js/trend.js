"use strict";
// Shares over time at a fixed mix of data sets, as in analysis/panel.py and analysis/share_rows.py.

/** Keep the jobs that can be compared over time, and return their period and data sets, or a verdict. */
function keepComparable(sample, { by, period, months = 12, across_breaks }) {
  const selected = { jobs: sample.jobs, leftOut: { ...sample.leftOut } };
  sample.keep(withValue(sample.jobs, "month"), "no_date");
  if (!across_breaks) {
    dropLeftovers(sample);
    dropBreaks(sample, by === "skills");
  }
  const panel = findPanel(sample.jobs, period ? [period] : RULES.periods, months);
  if (!panel) return { verdict: "not comparable" };
  const weightOf = atFixedMix(sample, panel);
  const isCovered = coversCountries(sample.jobs, selected.jobs);
  Object.assign(sample, isCovered ? { weightOf } : selected);
  return isCovered ? { period: panel.length, datasets: panel.datasets } : { verdict: "choose a country" };
}

/** Leave out the jobs from before their data set's first comparable month, which analysis/scrapes.py has found. */
function dropLeftovers(sample) {
  const [months, datasets, firsts] = [column("month"), column("dataset"), new Map(facts.first_months)];
  sample.leaveOut((job) => months[job][0] < (firsts.get(datasets[job]?.[0]) ?? "") && "leftover");
}

function coversCountries(compared, selected) {
  const countries = column("country");
  const countryOf = (job) => countries[job]?.[0];
  const [ours, theirs] = [compared, selected].map((jobs) => sumsBy(jobs, countryOf, () => 1 / jobs.length));
  return total(ours, ([country, part]) => Math.min(part, theirs.get(country))) >= RULES.least_of_countries - EPSILON;
}

function findPanel(jobs, lengths, most) {
  const panels = lengths.map((length) => largestPanel(jobs, length, most)).filter(Boolean);
  const largest = largestOf(panels);
  const suits = ({ sizes, size }) =>
    quantile(new Float64Array(sizes).sort(), 0.5) >= RULES.ample_period && size >= RULES.least_of_best * largest.size;
  return panels.find(suits) ?? largest;
}

function largestOf(panels) {
  return panels.reduce((best, panel) => (best?.size >= panel.size ? best : panel), null);
}

function largestPanel(jobs, length, most) {
  const present = new Map(); // by data set, its jobs in each period in which it is present
  for (const [dataset, members] of inKeyOrder(membersBy(jobs, "dataset"))) {
    const sizes = tally(members, length);
    const least = Math.max(MIN_SAMPLE, RULES.least_of_peak * (sizes[0]?.[1] ?? 0));
    present.set(dataset, new Map(sizes.filter(([, size]) => size >= least)));
  }
  const inAll = (periods) => [...present.keys()].filter((name) => periods.every((at) => present.get(name).has(at)));
  const sizeOf = (datasets) => (period) => total(datasets, (name) => present.get(name).get(period) ?? 0);
  const firm = (periods, datasets) => periods.filter((period) => sizeOf(datasets)(period) >= RULES.firm_sample);
  const panels = [...present.values()].map((own) => {
    const latest = firm([...own.keys()].sort(), inAll([])).slice(-most);
    const periods = firm(latest, inAll(latest));
    const sizes = periods.map(sizeOf(inAll(periods)));
    return { length, periods, datasets: inAll(periods), sizes, size: total(sizes, Number) };
  });
  return largestOf(panels.filter(({ periods }) => periods.length > 1));
}

/** Keep the panel's jobs, and return weights that give each data set the same part in every period. */
function atFixedMix(sample, { length, periods, datasets }) {
  sample.keep(among(sample.jobs, "dataset", datasets), "other_dataset");
  sample.keep(among(sample.jobs, length, periods), "other_period");
  const weights = new Float64Array(facts.size);
  for (const members of membersBy(sample.jobs, "dataset").values()) {
    const cells = [...membersBy(members, length).values()];
    const part = cells.length / total(cells, (cell) => 1 / cell.length);
    for (const cell of cells) for (const job of cell) weights[job] = part / cell.length;
  }
  return (job) => weights[job];
}

function trendRows(sample, statistic, length) {
  const keyed = chosenKeys(answersBy(sample.jobs, statistic.by), statistic, sample.weightOf);
  const firsts = new Map();
  return inKeyOrder(membersBy(sample.jobs, length)).flatMap(([group, jobs]) => {
    const estimate = mixedPeriod(sample, jobs);
    return keyed.map(([key, members], index) => {
      const now = estimate(key, new Set(members));
      if (!firsts.has(key)) firsts.set(key, now);
      return { ...now.row, rank: index + 1, group, start: periodStart(group), ...changeSince(firsts.get(key), now) };
    });
  });
}

/** Return a function that gives a key's row in one period, and what each cluster adds to the error of its share. */
function mixedPeriod({ clusterOf, weightOf }, jobs) {
  const clusters = new Clusters(jobs, clusterOf, weightOf);
  const cells = [...membersBy(jobs, "dataset").values()].map((cell) => [cell, sumsBy(cell, clusterOf, () => 1)]);
  return (key, hasKey) => {
    const errors = new Map();
    let independent = 0;
    for (const [cell, sizes] of cells) {
      const found = sumsBy(
        cell.filter((job) => hasKey.has(job)),
        clusterOf,
        () => 1,
      );
      const [weight, mean] = [weightOf(cell[0]) / clusters.weight, total(found.values(), Number) / cell.length];
      independent += weight ** 2 * cell.length * mean * (1 - mean);
      for (const [cluster, size] of sizes) {
        const error = (weight * ((found.get(cluster) ?? 0) - size * mean)) / (1 - size / cell.length || 1);
        errors.set(cluster, (errors.get(cluster) ?? 0) + error);
      }
    }
    const members = jobs.filter((job) => hasKey.has(job));
    const share = Math.min(total(members, weightOf) / clusters.weight, 1);
    const variance = total(errors.values(), (error) => error ** 2);
    const interval = clusters.hasInterval ? clusters.wilson(share, Math.max(variance, independent)) : [null, null];
    return { row: { key, ...shareRow(clusters, members, { share, interval }) }, errors, variance };
  };
}

function changeSince(then, now) {
  let interval = [null, null];
  if (now !== then && now.row.ci_low !== null && then.row.ci_low !== null) {
    const sizes = Math.sqrt(now.variance * then.variance);
    const shared = total(now.errors, ([cluster, error]) => error * (then.errors.get(cluster) ?? 0));
    interval = differenceInterval(now.row, then.row, sizes > EPSILON ** 2 ? shared / sizes : 0);
  }
  return { change: now.row.share - then.row.share, change_low: interval[0], change_high: interval[1] };
}

function periodStart(period) {
  const [year, part = "1"] = period.split("-");
  return `${year}-${String(part[0] === "Q" ? part[1] * 3 - 2 : Number(part)).padStart(2, "0")}-01`;
}
