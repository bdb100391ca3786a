"use strict";
// Reads a typed query into clauses. It follows outputs/search/query.py; a test holds the two equal.
// Its rules and names are data: `load("lexicon")` first.

function rewritten(word, rules) {
  return rules.reduce((text, [pattern, replacement]) => text.replace(new RegExp(pattern, "gu"), replacement), word);
}

function spelling(word) {
  return rewritten(word, data.lexicon.spellings);
}

function wordForm(word) {
  return rewritten(spelling(word), data.lexicon.endings);
}

function wordsIn(text) {
  return [...text.matchAll(new RegExp(data.lexicon.word, "gu"))];
}

function joinedPairs(forms) {
  return forms.slice(1).map((form, at) => forms[at] + form);
}

function phraseTerms(words) {
  const forms = words.map(wordForm);
  return forms.length > 1 ? joinedPairs(forms) : forms;
}

/** The lists of terms of which a job must have one, whole. */
function clauseOptions({ words, meaning, quoted }) {
  if (!meaning) return [phraseTerms(words)];
  const inLabel = wordsIn(meaning.label).map(([word]) => folded(word));
  const names = data.lexicon.in_titles.includes(meaning.kind) || quoted ? [words, inLabel] : [];
  return [[`${meaning.kind}:${meaning.value}`], ...names.filter((name) => name.join("").length > 2).map(phraseTerms)];
}

/** Each clause also has the `start` and `end` of its text, from any "not" or "or" before it. */
function readQuery(text, corrections = new Map()) {
  const { either, negation, filler, alternatives, quotes } = data.lexicon;
  const [clauses, leftOut] = [[], []];
  let before;
  for (const [tokens, meaning] of withQualifiers(stretches(queryTokens(text, corrections)))) {
    const [{ start, phrase }, { end }, words] = [tokens[0], tokens.at(-1), tokens.map(({ word }) => word)];
    const group = alternatives.includes(meaning?.kind) ? meaning.kind : clauses.length + leftOut.length;
    const clause = { start: before?.start ?? start, end, words, group, meaning, quoted: phrase > 0, excluded: false };
    const word = meaning || phrase ? "" : words[0];
    if ([either, negation, filler].some((list) => list.includes(word))) {
      leftOut.push(clause);
      if (!filler.includes(word)) before = { word, start };
      continue;
    }
    const hasMinus = new RegExp(`(^|\\s)-[${quotes}]?$`).test(text.slice(0, start));
    clause.excluded = negation.includes(before?.word) || hasMinus;
    if (either.includes(before?.word) && clauses.length) {
      clause.group = clauses.at(-1).group;
      clause.excluded ||= clauses.at(-1).excluded;
    }
    clauses.push(clause);
    before = null;
  }
  return clauses.length ? clauses : leftOut;
}

/** The commonest word that this one begins or misses by a letter, else by two if it is long, with its jobs. */
function nearestWord(word) {
  const within = (most) =>
    data.lexicon.words.find(([known]) => known.startsWith(word) || (word.length > 3 && isWithin(most, word, known)));
  return within(1) ?? (word.length >= data.lexicon.long_word ? within(2) : undefined);
}

/** Whether so many letters added, dropped, changed or swapped turn one word into the other. */
function isWithin(edits, one, other) {
  if (edits < 0 || Math.abs(one.length - other.length) > edits) return false;
  let same = 0;
  while (same < one.length && one[same] === other[same]) same++;
  if (same === one.length || same === other.length) return true;
  const after = (skipped, skippedInOther) =>
    isWithin(edits - 1, one.slice(same + skipped), other.slice(same + skippedInOther));
  const isSwap = one[same] === other[same + 1] && one[same + 1] === other[same];
  return after(1, 1) || after(1, 0) || after(0, 1) || (isSwap && after(2, 2));
}

function queryTokens(text, corrections) {
  return wordsIn(text).map(({ 0: typed, index: start }) => {
    const quotes = [...text.slice(0, start)].filter((sign) => data.lexicon.quotes.includes(sign)).length;
    const [word, phrase] = [folded(typed), quotes * (quotes % 2)];
    return { word: phrase ? word : (corrections.get(word) ?? word), start, end: start + typed.length, phrase };
  });
}

/** Each quoted phrase, each longest name, and each other word. One quoted word is never a name. */
function* stretches(tokens) {
  while (tokens.length) {
    const { phrase } = tokens[0];
    const run = [...tokens, {}].findIndex((token) => token.phrase !== phrase);
    let size = phrase ? run : Math.min(run, data.lexicon.longest_name);
    while (!phrase && size > 1 && !meaningOf(tokens.slice(0, size))) size--;
    const opensCompound = run > 1 && data.lexicon.compounds.includes(wordForm(tokens[0].word + tokens[1].word));
    yield [tokens.slice(0, size), size === 1 && (phrase || opensCompound) ? null : meaningOf(tokens.slice(0, size))];
    tokens = tokens.slice(size);
  }
}

/** Each name with the words beside it that only qualify it, as in "greater Munich area". */
function withQualifiers(parts) {
  const qualifies = (tokens, meaning) =>
    tokens.every(({ word, phrase }) => !phrase && data.lexicon.qualifiers[meaning?.kind]?.includes(word));
  const whole = [];
  for (const [tokens, meaning] of parts) {
    if (qualifies(tokens, whole.at(-1)?.[1])) {
      whole.at(-1)[0].push(...tokens);
      continue;
    }
    while (whole.length && qualifies(whole.at(-1)[0], meaning)) tokens.unshift(...whole.pop()[0]);
    whole.push([tokens, meaning]);
  }
  return whole;
}

function meaningOf(tokens) {
  const { names, meanings, either } = data.lexicon;
  if (tokens.some(({ word }) => either.includes(word))) return null;
  const name = tokens.map(({ word }) => word).join("");
  const [kind, value, label] = meanings[own(names, spelling(name)) ?? own(names, wordForm(name))] ?? [];
  return kind ? { kind, value, label } : null;
}
