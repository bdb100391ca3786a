"use strict";
// Evaluates the statistics of analysis/statistics.py. It follows analysis/measure.py; a test holds the two equal.

const MIN_SAMPLE = catalogue.min_sample;

function measure(statistic, selection) {
  const chosen = select(statistic.where, select(selection));
  const evaluate = { Share: shareOf, Trend: trendOf, Pay: payOf, Histogram: histogramOf }[statistic.kind];
  const result = { rows: [], jobs: chosen.length, currency: null, verdict: null };
  Object.assign(result, evaluate(chosen, statistic, selection.currency));
  if (!result.verdict && (result.sample < MIN_SAMPLE || !result.rows.length)) {
    Object.assign(result, { rows: [], verdict: "too few" });
  }
  for (const row of result.rows) {
    if (statistic.by) row.label = label(statistic.by, row.key);
    if (statistic.within) row.group_label = label(statistic.within, row.group);
  }
  return result;
}

function comparablePay(chosen, currency, estimates) {
  const amounts = facts.numbers[estimates ? "estimated_pay" : "pay"];
  const paid = chosen.filter((job) => amounts[job] !== null);
  currency ||= commonest(paid, "salary_currency", 1)[0] ?? null;
  return { paid: among(paid, "salary_currency", [currency]), amounts, currency };
}

function shareOf(chosen, { by, top, within, top_within, part }) {
  const jobs = within ? known(known(chosen, by), within) : known(chosen, by);
  const sample = jobs.length;
  let rows;
  if (within) {
    const groups = tally(jobs, within, top_within);
    const grouped = among(
      jobs,
      within,
      groups.map(([group]) => group),
    );
    rows = cells(grouped, by, commonest(grouped, by, top), within, groups);
  } else {
    rows = tally(jobs, by, top).map(([key, count]) => ({ key, jobs: count, base: sample, share: count / sample }));
  }
  if (part) {
    const parts = new Map(tally(jobs, part));
    for (const row of rows) {
      row.part = parts.get(row.key) ?? 0;
      row.part_share = row.part / sample;
    }
  }
  return { rows, sample };
}

function trendOf(chosen, { by, top, months: most }) {
  const [months, feeds] = comparableMonths(chosen, most);
  const jobs = among(among(known(chosen, by), "feeds", feeds), "month", months);
  const groups = tally(jobs, "month").sort(([one], [other]) => compare(one, other));
  if (!months.length && chosen.length >= MIN_SAMPLE) return { sample: 0, verdict: "not comparable" };
  const enough = groups.filter(([, base]) => base >= MIN_SAMPLE).length > 1;
  return { sample: jobs.length, rows: enough ? cells(jobs, by, commonest(jobs, by, top), "month", groups) : [] };
}

function comparableMonths(chosen, most) {
  const months = new Map();
  for (const [feed, jobs] of groupBy(ALL_JOBS, (job) => column("feeds")[job])) {
    months.set(
      feed,
      tally(jobs, "month")
        .flatMap(([month, count]) => (count >= MIN_SAMPLE ? [month] : []))
        .sort(),
    );
  }
  for (const feed of commonest(chosen, "feeds")) {
    const shown = latestRun(months.get(feed)).slice(-most);
    const isThroughout = (other) => shown.every((month) => months.get(other).includes(month));
    if (shown.length) return [shown, [...months.keys()].filter(isThroughout)];
  }
  return [[], []];
}

function latestRun(months) {
  const runs = groupBy(months, (month) => [month.slice(0, 4) * 12 + Number(month.slice(5)) - months.indexOf(month)]);
  return [...runs.values()].findLast((run) => run.length > 1) ?? [];
}

function payOf(chosen, { by, top, pairs, relative, estimates }, wanted) {
  const candidates = relative ? known(chosen, "role") : chosen;
  const grouped = (jobs) => (by ? withValue(known(jobs, by), by) : jobs);
  wanted = comparablePay(grouped(candidates), wanted, estimates).currency;
  let { paid, amounts, currency } = comparablePay(candidates, wanted, estimates);
  if (relative) [paid, amounts] = againstPeers(paid, amounts);
  paid = grouped(paid);
  let keysOf = by ? (job) => counted(by)[job] : () => ["all"];
  if (by && pairs) {
    const common = new Set(commonest(paid, by, pairs));
    keysOf = (job) => {
      const keys = (column(by)[job] ?? []).filter((key) => common.has(key));
      return keys.flatMap((one) => keys.filter((other) => one < other).map((other) => `${one} + ${other}`));
    };
  }
  const groups = [...groupBy(paid, keysOf)].filter(([, jobs]) => jobs.length >= MIN_SAMPLE);
  groups.sort((one, other) => other[1].length - one[1].length || compare(one[0], other[0]));
  const drawn = groups.slice(0, top ?? undefined);
  const rows = drawn.map(([key, jobs]) => {
    const sorted = sortedAmounts(jobs, amounts);
    const percentiles = catalogue.percentiles.map((percent) => [`p${percent}`, quantile(sorted, percent / 100)]);
    return { key, jobs: jobs.length, ...Object.fromEntries(percentiles) };
  });
  return { rows, sample: rows.length ? new Set(drawn.flatMap(([, jobs]) => jobs)).size : paid.length, currency };
}

function againstPeers(paid, amounts) {
  const relative = new Float64Array(facts.size).fill(NaN);
  // The widest groups first, so that a narrower one with enough jobs has the last word.
  for (const names of [...catalogue.peers].reverse()) {
    for (const peers of groupBy(paid, (job) => [names.map((name) => first(name, job)).join()]).values()) {
      if (peers.length < MIN_SAMPLE) continue;
      const median = quantile(sortedAmounts(peers, amounts), 0.5);
      for (const job of peers) relative[job] = amounts[job] / median - 1;
    }
  }
  return [paid.filter((job) => Number.isFinite(relative[job])), relative];
}

function histogramOf(chosen, { bands }, wanted) {
  const { paid, amounts, currency } = comparablePay(chosen, wanted);
  const sample = paid.length;
  const high = sample && quantile(sortedAmounts(paid, amounts), 0.98);
  if (!(high > 0)) return { sample, currency };
  const least = high / bands;
  const width = [1, 2, 5, 10].map((unit) => unit * 10 ** Math.floor(Math.log10(least))).find((step) => step >= least);
  const last = Math.floor(high / width);
  const rows = [...groupBy(paid, (job) => [Math.min(Math.floor(amounts[job] / width), last)])]
    .sort(([one], [other]) => one - other)
    .map(([band, { length: jobs }]) => ({
      low: band * width,
      high: (band + 1) * width,
      jobs,
      share: jobs / sample,
      open: band === last,
    }));
  return { rows, sample, currency };
}

function cells(jobs, by, keys, within, groups) {
  const members = groupBy(jobs, (job) => column(within)[job]);
  return groups.flatMap(([group, base]) => {
    if (base < MIN_SAMPLE) return [];
    const found = counts(members.get(group), by);
    return keys.map((key, index) => {
      const count = found.get(key) ?? 0;
      return { key, rank: index + 1, group, jobs: count, base, share: count / base };
    });
  });
}

function counts(jobs, name) {
  const values = counted(name);
  const found = new Map();
  for (const job of jobs) if (values[job]) for (const key of values[job]) found.set(key, (found.get(key) ?? 0) + 1);
  return found;
}

function tally(jobs, name, top) {
  return [...counts(jobs, name)]
    .sort((one, other) => other[1] - one[1] || compare(one[0], other[0]))
    .slice(0, top ?? undefined);
}

function commonest(jobs, name, top) {
  return tally(jobs, name, top).map(([key]) => key);
}

function groupBy(jobs, keysOf) {
  const groups = new Map();
  for (const job of jobs) for (const key of keysOf(job) ?? []) groups.get(key)?.push(job) ?? groups.set(key, [job]);
  return groups;
}

function known(jobs, name) {
  return name in catalogue.from_text ? among(jobs, catalogue.from_text[name], [true]) : withValue(jobs, name);
}

function withValue(jobs, name) {
  const values = column(name);
  return jobs.filter((job) => values[job]?.length);
}

function among(jobs, name, keys) {
  const [values, wanted] = [column(name), new Set(keys)];
  return jobs.filter((job) => values[job]?.some((key) => wanted.has(key)));
}

function sortedAmounts(jobs, amounts) {
  return new Float64Array(jobs.map((job) => amounts[job])).sort();
}

function quantile(sorted, fraction) {
  const position = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(position)];
  return below + (sorted[Math.ceil(position)] - below) * (position % 1);
}

function compare(one, other) {
  return one < other ? -1 : one > other ? 1 : 0;
}
