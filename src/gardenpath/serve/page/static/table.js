// A table that sorts by any column, a page at a time, and the buttons that save one.

import { button, element, save } from "./dom.js";
import { request, waitFor } from "./server.js";

const PAGE = 100; // rows
const collator = new Intl.Collator("en", { numeric: true });

/** An empty cell goes last in either direction. */
function compare(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b));
}

/**
 * `rows` has the values, and `texts` has them as the commands write them. `titles` explains columns,
 * and `opener(row, column)` gives what a click on that cell does, if anything.
 */
export function sortableTable({ columns, rows, texts }, { titles = {}, opener = () => null } = {}) {
  const order = rows.map((_, number) => number);
  const places = [...columns.keys()].filter((at) => columns[at] !== "row" || rows.some((row) => row[at]));
  const kinds = columns.map((_, at) => (rows.some((row) => typeof row[at] === "string") ? "text" : undefined));
  const heads = places.map((at) => {
    const sorter = button(columns[at], () => sortBy(at), { class: "bare", title: titles[columns[at]] });
    return element("th", { scope: "col", class: kinds[at] }, sorter);
  });
  const body = element("tbody");
  const range = element("span", { class: "soft", role: "status" });
  const [back, next] = [button("Previous", () => show(first - PAGE)), button("Next", () => show(first + PAGE))];
  let first = 0;

  function cellOf(number, at) {
    const [text, open] = [texts[number][at], opener(rows[number], columns[at])];
    const label = `${text}: show what ${columns[at]} counted`;
    const content = open ? button(text, open, { class: "bare", "aria-label": label }) : text;
    return element("td", { class: kinds[at], title: kinds[at] && text }, content);
  }

  function show(start) {
    first = start;
    const shown = order.slice(first, first + PAGE);
    body.replaceChildren(
      ...shown.map((number) => element("tr", { tabindex: -1 }, places.map((at) => cellOf(number, at)))),
    );
    range.textContent = `Rows ${first + 1} to ${first + shown.length} of ${rows.length.toLocaleString("en")}`;
    [back.disabled, next.disabled] = [first === 0, first + PAGE >= rows.length];
  }

  function sortBy(at) {
    const head = heads[places.indexOf(at)];
    const direction = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heads) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    order.sort((a, b) => compare(rows[a][at], rows[b][at], direction));
    show(0);
  }

  function reveal(number) {
    const place = order.indexOf(number);
    show(place - (place % PAGE));
    body.children[place % PAGE].focus();
  }

  show(0);
  const table = element("table", {}, element("thead", {}, element("tr", {}, heads)), body);
  const pager = rows.length > PAGE && element("div", { class: "row tight" }, back, next, range);
  return { element: element("div", { class: "stack" }, element("div", { class: "scroller" }, table), pager), reveal };
}

/** The server writes the file, with the commands' own writers. */
export function saveTableButtons(table, query = {}) {
  const status = element("div", { role: "status" });
  const saver = (label, format) =>
    button(label, () => {
      const file = request("corpus/table", { ...query, table, format }).then((response) => response.blob());
      waitFor(file, { place: status, text: "Writing…", show: (blob) => save(blob, `${table}.${format}`) });
    });
  return element("div", { class: "row tight end" }, status, saver("Save for Excel", "xlsx"), saver("CSV", "csv"));
}
