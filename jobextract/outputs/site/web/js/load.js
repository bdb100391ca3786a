"use strict";
// Data comes as scripts that call `receive`, which works from disk as well as from a server.

const data = {};
const loading = new Map();
const OUT_OF_DATE = "The jobs have changed since this page was opened, or a file is missing. Reload the page.";

function receive(name, content, version) {
  if (!version || version === data.facts.version) data[name] = content;
}

function load(name) {
  if (!loading.has(name)) {
    const script = document.createElement("script");
    script.src = `${name}.js?${data.facts.version}`;
    const arrived = new Promise((resolve, reject) => {
      script.onload = script.onerror = () => {
        script.remove();
        if (data[name]) return resolve(data[name]);
        loading.delete(name);
        reject(new Error(OUT_OF_DATE));
      };
    });
    loading.set(name, arrived);
    document.head.append(script);
  }
  return loading.get(name);
}
