// Searching the corpus with a pattern.

import { concordance } from "./concordance.js";
import { button, byId, count, element, note, remember, store, stored } from "./dom.js";
import { ask, showError, waitFor } from "./server.js";
import { saveTableButtons, sortableTable } from "./table.js";

// Each shows a little more of the notation.
const READY = [
  ["Noun phrases", "@NP", "A label finds every node that has it. The @ lets it have function tags too, as in NP-SBJ."],
  ["Noun with a preposition", "@NP < @PP", "A < B finds an A that has a B as its child."],
  ["Coordination", "@NP|VP|ADJP < CC", "A bar gives a choice of labels. CC is the tag of “and”, “or” and “but”."],
  ["Relative clauses", "@SBAR > @NP <, /^WH/", "A > B finds an A whose parent is a B. <, names its first child, here any label that starts with WH."],
  ["“That” left out", "@SBAR > @VP <: @S", "A <: B finds an A whose only child is a B."],
  ["Passives", "@VP < (/^VB/ < /^(am|is|are|was|were|be|been|being)$/) < (@VP < VBN)", "Words are nodes too, under their tags. Brackets say more about a child."],
  ["No determiner", "@NP < NN !< DT|/^PRP/", "A !< B finds an A that has no such child."],
];

const form = byId("search-form");
const input = byId("pattern");
const status = byId("search-status");

/** An error in the notation names its character, which is then marked. */
function showFault(place, error) {
  const [, number, problem] = error.message.match(/^the pattern, character (\d+): (.*)/) ?? [];
  if (!number) return showError(place, error);
  const characters = [...input.value];
  const [before, at] = [characters.slice(0, number - 1).join(""), characters[number - 1] ?? " "];
  const marked = element("pre", {}, before, element("mark", {}, at), characters.slice(number).join(""));
  place.append(element("div", { class: "error" }, marked, `At character ${number}: ${problem}.`));
  input.setAttribute("aria-invalid", true);
  input.focus();
  input.setSelectionRange(before.length, before.length);
}

function show(query, found) {
  status.append(...found.notes.map(note));
  const files = found.counts.rows.filter((row) => row[found.counts.columns.indexOf("matches")]).length;
  const panel = (title, table, content) => {
    const top = element("div", { class: "row" }, element("h2", {}, title), saveTableButtons(table, query));
    return element("div", { class: "panel", id: table }, top, content);
  };
  const title = `${count(found.total, "match", "matches")} in ${count(files, "file")}`;
  byId("found").append(
    panel(title, "matches", concordance(query, found)),
    panel("Counts by file", "counts", sortableTable(found.counts).element),
  );
}

function search() {
  const query = { pattern: input.value };
  const lesson = READY.find(([, pattern]) => pattern === query.pattern);
  byId("lesson").textContent = lesson?.[2] ?? "";
  for (const chip of byId("ready-patterns").children) {
    chip.setAttribute("aria-pressed", chip.textContent === lesson?.[0]);
  }
  input.removeAttribute("aria-invalid");
  byId("found").replaceChildren();
  store("searched", query.pattern);
  return waitFor(ask("corpus/search", query), {
    place: status,
    text: "Searching…",
    show: (found) => show(query, found),
    fail: showFault,
  });
}

/** For a corpus that has just become ready. */
export function showSearch() {
  byId("found").replaceChildren();
  status.replaceChildren();
  if (input.value && stored("searched") === input.value) return search();
}

export function startSearch() {
  remember(form);
  form.addEventListener("submit", search);
  for (const [name, pattern] of READY) {
    const use = () => ((input.value = pattern), form.requestSubmit());
    byId("ready-patterns").append(button(name, use, { title: pattern }));
  }
}
