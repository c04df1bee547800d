// The job Word by word: the page of `gardenpath explore`, in a frame.

import { byId, element, remember, save, store, stored, valuesOf } from "./dom.js";
import { ask, showError, waitFor } from "./server.js";

const form = byId("explore-form");
const status = byId("explore-status");

function show(html) {
  const frame = element("iframe", { title: "The sentences, word by word", srcdoc: html });
  frame.addEventListener("load", () => {
    frame.contentDocument.body.style.cssText = "padding: 2px 0; background: transparent";
    if (document.activeElement.type === "submit") frame.contentWindow.focus(); // for its arrow keys
  });
  byId("explorer").replaceChildren(frame);
  Object.assign(byId("save-explorer"), { hidden: false, onclick: () => save(html, "word-by-word.html") });
  store("explored", true);
}

function explore() {
  const values = valuesOf(form);
  return waitFor(ask("explore", values), { place: status, text: "Reading…", model: values.model, show });
}

function offer(models) {
  form.elements.model.append(...models.map((name) => new Option(name)));
  remember(form);
  if (!models.length) {
    showError(status, new Error("this server offers no generative model, such as english-incremental"));
    return;
  }
  form.querySelector(".primary").disabled = false;
  form.addEventListener("submit", explore);
  if (stored("explored")) explore();
}

export function startExplorer() {
  waitFor(ask("generative"), { place: status, text: "Looking for models that read word by word…", show: offer });
}
