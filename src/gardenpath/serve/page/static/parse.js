// The job Parse: from a text to a panel for each sentence.

import { byId, count, note, remember, save, store, stored, valuesOf } from "./dom.js";
import { Sentence } from "./sentence.js";
import { ask, waitFor } from "./server.js";

const form = byId("parse-form");
const status = byId("parse-status");
let sentences = [];

function show(answer, options) {
  sentences = answer.sentences.map((each, index) => new Sentence(each, index + 1, options, answer.labels));
  byId("sentences").replaceChildren(...sentences.map(({ panel }) => panel));
  byId("parse-key").hidden = byId("save-brackets").hidden = !sentences.length;
  status.append(...(sentences.length ? answer.notes : ["There is no sentence to parse."]).map(note));
  store("parsed", true);
}

function parse() {
  const { text, ...options } = valuesOf(form);
  return waitFor(ask("parse", { text, ...options }), {
    place: status,
    text: "Parsing…",
    model: options.model,
    show: (answer) => show(answer, options),
  });
}

function saveBrackets() {
  const parsed = sentences.filter(({ tree }) => tree.is_parsed);
  save(parsed.map(({ tree }) => `${tree.brackets}\n`).join(""), "parsed.trees");
  const flat = sentences.length - parsed.length;
  if (flat) status.replaceChildren(note(`The file leaves out ${count(flat, "sentence")} with a flat tree.`));
}

export function startParse({ models }) {
  form.elements.model.append(...models.map(({ name }) => new Option(name)));
  remember(form);
  form.addEventListener("submit", parse);
  form.addEventListener("change", ({ target }) => target.name !== "text" && stored("parsed") && parse());
  byId("save-brackets").addEventListener("click", saveBrackets);
  if (stored("parsed")) parse();
}
