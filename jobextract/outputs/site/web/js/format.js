"use strict";

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" });

function whole(number) {
  return WHOLE.format(number);
}

function plural(count, one, many = `${one}s`) {
  return `${whole(count)} ${count === 1 ? one : many}`;
}

function state(jobs) {
  return jobs === 1 ? "states" : "state";
}

function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return `${(share * 100).toFixed(share > 0 && share < 0.095 ? 1 : 0)}%`;
}

function money(amount, currency, { exact = false } = {}) {
  const cents = exact && !Number.isInteger(amount) && amount < 1000 ? 2 : 0;
  const digits = { minimumFractionDigits: cents, maximumFractionDigits: cents };
  const size = !exact && amount >= 1e7 ? { notation: "compact", maximumSignificantDigits: 3 } : digits;
  return amount.toLocaleString("en", /^[A-Z]{3}$/.test(currency) ? { style: "currency", currency, ...size } : size);
}

function day(iso) {
  return iso && DAY.format(new Date(iso));
}

function words(code) {
  return code[0].toUpperCase() + code.slice(1).replaceAll("_", " ");
}

function joined(parts, separator = " · ") {
  return parts.filter(Boolean).join(separator);
}

// The same as in lexicon/folding.py.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ı: "i", æ: "ae", œ: "oe", þ: "th", ß: "ss" };

/** Return the text without case and accents, for searching. */
function folded(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replace(/[łøđðıæœþß]/g, (letter) => PLAIN_LETTERS[letter]);
}
