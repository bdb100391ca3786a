"use strict";
// All state is in the URL, as #/salary?country=DE&country=AT, so any view can be bookmarked.

const FILTERS = {
  role: "Role",
  country: "Country",
  region: "Region",
  city: "City",
  seniority: "Level",
  work_mode: "Work mode",
  employment_type: "Employment",
};
const ON_EVERY_PAGE = [...Object.keys(FILTERS), "sponsor", "currency"];

function address() {
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s) ?? [];
  return { page: page || "overview", params: new URLSearchParams(query) };
}

function param(name) {
  return address().params.get(name);
}

function params(name) {
  return address().params.getAll(name).filter(Boolean);
}

/** The filters that follow the visitor from page to page. */
function filters() {
  const selection = Object.fromEntries(Object.keys(FILTERS).map((name) => [name, params(name)]));
  return { ...selection, sponsor: param("sponsor") === "true" || null, currency: param("currency") };
}

/** This address with some values changed; null removes one. On another page only the filters stay. */
function link(changes = {}, page = null) {
  const now = address();
  const kept = new URLSearchParams([...now.params].filter(([name]) => !page || ON_EVERY_PAGE.includes(name)));
  for (const [name, values] of Object.entries(changes)) {
    kept.delete(name);
    for (const value of [values].flat()) if (value) kept.append(name, value);
  }
  return `#/${page ?? now.page}${String(kept) && "?"}${kept}`;
}

function go(changes, page) {
  location.hash = link(changes, page);
}
