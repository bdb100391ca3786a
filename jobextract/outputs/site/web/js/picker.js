"use strict";
// A button that opens a searchable list of a column's values, and keeps the choice in the URL.

const MOST_OPTIONS = 150;

/** `jobs` gives the jobs over which the values are counted. */
function picker({ title, name, of, jobs, many = true, chosen = params(name), keepsTitle = false }) {
  const shown =
    !keepsTitle && chosen.length && joined([label(of, chosen[0]), chosen.length > 1 && `+${chosen.length - 1}`], " ");
  const open = (event) => openPicker(event.currentTarget, { title, name, of, jobs, many, chosen });
  return el(
    shown ? "button.pick.chosen" : "button.pick",
    { "data-picker": name, "aria-haspopup": "dialog", "aria-label": joined([title, shown], ": "), onclick: open },
    el("span", shown || title),
  );
}

function openPicker(button, { title, name, of, jobs, many, chosen }) {
  const dialog = byId("picker");
  const picked = new Set(chosen);
  const options = pickerOptions(of, jobs(), chosen);
  const choose = (key) => {
    if (!many) picked.clear();
    if (!picked.delete(key)) picked.add(key);
    go({ [name]: [...picked] });
    if (!many) dialog.close();
  };
  const option = ([key, count]) =>
    el(
      "label.option",
      el("input", {
        type: many ? "checkbox" : "radio",
        name,
        value: key,
        checked: picked.has(key),
        onclick: () => choose(key),
      }),
      el("span", label(of, key)),
      el("small", whole(count)),
    );
  const list = el(".options");
  const show = (text) => {
    const found = options.filter(([key]) => folded(label(of, key)).includes(folded(text.trim())));
    const more = found.length - MOST_OPTIONS;
    fill(
      list,
      found.slice(0, MOST_OPTIONS).map(option),
      more > 0 && el("p.hint", `Type to find ${whole(more)} more.`),
      !found.length && el("p.hint", text ? "Nothing by that name." : "None of these jobs says."),
    );
  };
  const search = {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
    oninput: (event) => show(event.target.value),
  };
  const clear = () => (go({ [name]: null }), dialog.close());
  show("");
  fill(
    dialog,
    el(
      ".sheet",
      el("h2", title),
      options.length > 8 && el("input.field", search),
      list,
      el(
        ".actions",
        el("button.button", { onclick: clear }, "Clear"),
        el("button.button.primary", { onclick: () => dialog.close() }, "Done"),
      ),
    ),
  );
  const box = button.getBoundingClientRect();
  dialog.style.setProperty("--left", `${box.left}px`);
  dialog.style.setProperty("--top", `${Math.min(box.bottom + 6, innerHeight / 2)}px`);
  dialog.onclose = () => document.querySelector(`[data-picker="${name}"]`)?.focus({ preventScroll: true });
  dialog.showModal();
  if (matchMedia("(pointer: coarse)").matches) dialog.querySelector(".primary").focus(); // a keyboard would hide the list
}

/** In the column's own order if it has one; else the chosen first, then the commonest. */
function pickerOptions(of, jobs, chosen) {
  const found = new Map(tally(jobs, of));
  const order = Object.keys(catalogue.names[of] ?? {}).filter((key) => found.has(key));
  return [...new Set([...order, ...chosen, ...found.keys()])].map((key) => [key, found.get(key) ?? 0]);
}
