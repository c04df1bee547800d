// The table of `gardenpath complexity`, and its plot.

import { concordance } from "./concordance.js";
import { byId, element } from "./dom.js";
import { scatterPlot } from "./plot.js";
import { ask, waitFor } from "./server.js";
import { saveTableButtons, sortableTable } from "./table.js";

const COUNTS = {
  W: "words", S: "sentences", VP: "verb phrases", C: "clauses", T: "T-units", DC: "dependent clauses",
  CT: "complex T-units", CP: "coordinate phrases", CN: "complex nominals",
};
const OTHERS = {
  MLS: "mean length of a sentence", MLT: "mean length of a T-unit", MLC: "mean length of a clause",
  yngve: "Yngve depth", frazier: "Frazier depth", height: "height of the trees", MDD: "mean dependency distance",
};

function titleOf(column) {
  const [above, below] = column.split("/").map((part) => COUNTS[part]);
  return above && below ? `${above} per ${below.slice(0, -1)}` : (COUNTS[column] ?? OTHERS[column]);
}

const nameOf = ([file, row]) => (row ? `${file}, row ${row}` : file);

function showCounted(row, measure) {
  const dialog = byId("counted");
  const [query, lines] = [{ measure, file: row[0], row: row[1] }, dialog.querySelector(".lines")];
  dialog.querySelector("h2").textContent = `The ${COUNTS[measure]} of ${nameOf(row)}`;
  lines.replaceChildren();
  dialog.showModal();
  waitFor(ask("corpus/search", query), {
    place: dialog.querySelector("[role=status]"),
    text: "Searching…",
    show: (found) =>
      lines.append(element("div", { class: "stack" }, saveTableButtons("matches", query), concordance(query, found))),
  });
}

function plotPanel({ columns, rows }, measures, reveal) {
  const plot = element("div", { class: "plot stack" }, "Plotting…");
  const menu = (label, chosen) => {
    const options = measures.map((name) => new Option(`${name}: ${titleOf(name)}`, name, false, name === chosen));
    return element("select", { "aria-label": label, onchange: draw }, options);
  };
  const [up, across] = [menu("Measure on the vertical axis", "MLT"), menu("Measure on the horizontal axis", "C/T")];

  function draw() {
    const [x, y] = [across, up].map(({ value }) => columns.indexOf(value));
    const points = rows.map((row, number) => ({
      x: row[x],
      y: row[y],
      title: `${nameOf(row)}\n${up.value} ${row[y]}, ${across.value} ${row[x]}`,
      group: row[1] ? row[0] : row[0].split("/").slice(0, -1).join("/"),
      onclick: () => reveal(number),
    }));
    const known = points.filter((point) => point.x !== null && point.y !== null);
    plot.replaceChildren(...scatterPlot(known, plot.clientWidth, `${up.value} against ${across.value}`));
  }

  new ResizeObserver(() => plot.clientWidth && requestAnimationFrame(draw)).observe(plot);
  return element("div", { class: "panel" }, element("div", { class: "row" }, up, "against", across), plot);
}

function show(data) {
  const measures = data.measures;
  const titles = Object.fromEntries(measures.map((name) => [name, titleOf(name)]));
  const opener = (row, column) =>
    Object.hasOwn(COUNTS, column) && row[data.columns.indexOf(column)] ? () => showCounted(row, column) : null;
  const table = sortableTable(data, { titles, opener });
  const top = element(
    "div",
    { class: "row" },
    element("h2", {}, "Complexity of each document"),
    element("p", { class: "soft" }, "Click a heading to sort, or a count to see what it counted."),
    saveTableButtons("complexity"),
  );
  byId("complexity").append(plotPanel(data, measures, table.reveal), element("div", { class: "panel" }, top, table.element));
}

const status = element("div", { role: "status" });

export function showComplexity() {
  byId("complexity").replaceChildren(status);
  return waitFor(ask("corpus/complexity"), { place: status, text: "Fetching the table…", show });
}
