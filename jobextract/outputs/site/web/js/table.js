"use strict";
// The columns of query/facts.py. A job is its position; a selection holds filters of query/filters.py.

const { catalogue, facts } = data;
Object.assign(facts, { columns: {}, numbers: {} }); // `loadColumns` fills them
const ALL_JOBS = Array.from({ length: facts.size }, (_, job) => job);
const decoded = new Map();

/** For each job the list of its values, or null where the table has none. */
function column(name) {
  if (!decoded.has(name)) {
    const { keys, labels, jobs, list, uncounted } = JSON.parse(facts.columns[name]);
    const alone = keys.map((key) => [key]);
    const values = jobs.map((codes) => (list ? codes?.map((code) => keys[code]) : alone[codes]) ?? null);
    const leftOut = new Set(uncounted);
    const counted = leftOut.size ? values.map((all) => all?.filter((key) => !leftOut.has(key))) : values;
    decoded.set(name, { values, counted, labels: new Map(keys.map((key, code) => [key, labels[code]])) });
  }
  return decoded.get(name).values;
}

/** The same without the values that statistics leave out. */
function counted(name) {
  column(name);
  return decoded.get(name).counted;
}

function first(name, job) {
  return column(name)[job]?.[0];
}

/** From each of a column's values to its name. */
function labels(name) {
  column(name);
  return decoded.get(name).labels;
}

function label(name, key) {
  return labels(name).get(key) ?? key;
}

const PASSES = {
  any: (values, wanted) => values.some((value) => wanted.includes(value)),
  all: (values, wanted) => wanted.every((value) => values.includes(value)),
  none: (values, wanted) => !values.some((value) => wanted.includes(value)),
  is: (values, wanted) => values[0] === wanted[0],
  since: (values, wanted) => values[0] >= wanted[0],
  before: (values, wanted) => values[0] < wanted[0],
};

function select(selection, jobs = ALL_JOBS) {
  for (const [filter, [name, test]] of Object.entries(catalogue.tests)) {
    const wanted = [selection?.[filter] ?? []].flat();
    if (!wanted.length) continue;
    const values = column(name);
    jobs = jobs.filter((job) => values[job] && PASSES[test](values[job], wanted));
  }
  return jobs;
}
