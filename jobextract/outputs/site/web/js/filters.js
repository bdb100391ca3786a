"use strict";
// The bar of filters above every page.

function filterPicker(name, options = {}) {
  const jobs = () => select({ ...filters(), [name]: null });
  return picker({ title: FILTERS[name], name, of: catalogue.tests[name][0], jobs, ...options });
}

function toggle(name, title, hint) {
  const isOn = param(name) === "true";
  const attributes = {
    "data-picker": name,
    "aria-pressed": String(isOn),
    title: hint,
    onclick: () => go({ [name]: !isOn }),
  };
  return el(isOn ? "button.toggle.chosen" : "button.toggle", attributes, title);
}

function noFilters() {
  return Object.fromEntries(ON_EVERY_PAGE.map((name) => [name, null]));
}

function showFilters() {
  const pickers = el(
    ".pickers",
    Object.keys(FILTERS).map((name) => filterPicker(name)),
    toggle(
      "sponsor",
      "Visa sponsor",
      "The employer is in a sponsor register, and the ad does not rule sponsorship out",
    ),
  );
  const isFiltered = ON_EVERY_PAGE.some(param);
  fill(byId("filters"), pickers, isFiltered && el("a.clear", { href: link(noFilters()) }, "Clear"));
}

/** Pay is compared in one currency at a time. */
function currencyPicker(selection) {
  const paid = select(selection).filter((job) => facts.numbers.pay[job] !== null);
  const currencies = commonest(paid, "salary_currency");
  if (currencies.length < 2 && !selection.currency) return null;
  const choice = picker({
    title: "Commonest currency",
    name: "currency",
    of: "salary_currency",
    jobs: () => paid,
    many: false,
  });
  return el("span.labelled.currency", "Pay in", choice);
}
