// The matches of a search, each in its context. A line opens its tree.

import { button, element } from "./dom.js";
import { mark, pictureOf, saveButtons } from "./picture.js";
import { ask, waitFor } from "./server.js";

const oneLine = (text) => text.replace(/\s+/g, " ");

function showTree(opened, line, { tree, text, match }) {
  const picture = pictureOf(tree, (_, number) => number === match.node && "match");
  const words = [...picture.querySelectorAll("[data-word]")].slice(match.start, match.end);
  for (const word of words) mark(word, "within");
  const name = `${line.file.split("/").at(-1)}-${line.sentence}`;
  opened.append(element("div", { class: "row" }, element("p", {}, text), saveButtons(tree, name)), picture);
  const [middle, frame] = [words[words.length >> 1], picture.getBoundingClientRect()];
  if (middle) picture.scrollLeft = middle.getBoundingClientRect().x - frame.x - frame.width / 2;
}

function itemOf(query, line) {
  const status = element("div", { role: "status" });
  const opened = element("div", { class: "opened", hidden: "" }, status);
  const where = `${line.file}, sentence ${line.sentence}`;
  const opener = element(
    "button",
    { type: "button", class: "line", "aria-expanded": false },
    element("span", { class: "left" }, oneLine(line.left)),
    element("span", {}, element("mark", {}, oneLine(line.text)), oneLine(line.right)),
    element("span", { class: "soft", title: where }, `${line.file.split("/").at(-1)} · ${line.sentence}`),
  );
  opener.addEventListener("click", () => {
    opened.hidden = !opened.hidden;
    opener.setAttribute("aria-expanded", !opened.hidden);
    if (opened.hidden || opened.querySelector(".picture")) return;
    const answer = ask("corpus/tree", { measure: query.measure, batch: line.batch, node: line.node });
    waitFor(answer, { place: status, text: "Drawing…", show: (found) => showTree(opened, line, found) });
  });
  return element("li", {}, opener, opened);
}

/** `found` is the server's answer to `query`, with the first lines. */
export function concordance(query, found) {
  const list = element("ul", { class: "concordance" });
  const status = element("div", { role: "status" });
  const more = button("", () => {
    const answer = ask("corpus/search", { ...query, skip: list.children.length });
    waitFor(answer, { place: status, text: "Searching…", show: add });
  });
  function add({ lines, total }) {
    const items = lines.map((line) => itemOf(query, line));
    if (list.children.length) queueMicrotask(() => items[0]?.firstChild.focus());
    list.append(...items);
    more.hidden = list.children.length >= total;
    more.textContent = `Show more (${list.children.length.toLocaleString("en")} of ${total.toLocaleString("en")})`;
  }
  add(found);
  return element("div", { class: "stack" }, list, status, more);
}
