"use strict";
// Elements are only ever built here. Strings become text nodes, so an ad's words can never be markup.

/** el("a.button", { href, onclick }, "text", [more, children]); null and false children are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

function byId(id) {
  return document.getElementById(id);
}

/** The URL, if it is a web address. */
function webAddress(text) {
  try {
    const url = new URL(text);
    return ["http:", "https:"].includes(url.protocol) ? url : null;
  } catch {
    return null;
  }
}

function outsideLink(selector, address, ...children) {
  const url = webAddress(address);
  return url && el(selector, { href: url.href, target: "_blank", rel: "noopener noreferrer nofollow" }, ...children);
}

const KEPT_TAGS = new Set(
  "p div br hr ul ol li dl dt dd b strong i em u table tbody thead tr td th blockquote pre code".split(" "),
);
const DROPPED_TAGS = new Set("script style template iframe object svg math noscript".split(" "));

/** An ad's HTML, built again from its words and harmless tags. The table's copy is sanitised; this trusts nobody. */
function safeMarkup(html) {
  const copy = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || DROPPED_TAGS.has(node.localName)) return null;
    const children = [...node.childNodes].map(copy);
    if (node.localName === "a") return outsideLink("a", node.getAttribute("href"), children) ?? children;
    if (/^h[1-6]$/.test(node.localName)) return el("h4", children);
    return KEPT_TAGS.has(node.localName) ? el(node.localName, children) : children;
  };
  return copy(new DOMParser().parseFromString(html, "text/html").body);
}

/** A click beside a dialog closes it. */
function closesOnBackdrop(dialog) {
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
}
