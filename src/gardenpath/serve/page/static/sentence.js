// One sentence of the job Parse: its tree, its rivals, and the phrases that the user gave it.

import { button, element, note, percent, store, stored } from "./dom.js";
import { mark, pictureOf, saveButtons, widthOf } from "./picture.js";
import { WordSelection } from "./selection.js";
import { ask, waitFor } from "./server.js";

const DOUBTFUL_BELOW = 0.9;

const bare = (label) => label.replace(/(?<=\w)[-=].*/, ""); // without function tags
const keyOf = ({ label, start, end }) => `${bare(label)} ${start} ${end}`;
const shapeOf = (tree) => tree.nodes.map(keyOf).join();
const crosses = ([a, b], [c, d]) => (a < c && c < b && b < d) || (c < a && a < d && d < b);

export class Sentence {
  spans = []; // each [start, end, label or null]
  chosen = null; // the shape of the tree that the user preferred to the best

  constructor({ tokens, words, trees }, number, options, labels) {
    Object.assign(this, { tokens, words, trees, number, options, labels });
    this.key = `mended.${options.model}.${tokens.join(" ")}`;
    this.panel = element("article", { class: "panel sentence", "aria-label": `Sentence ${number}` });
    this.selection = new WordSelection(words, this.panel, () => this.showSelection());
    this.savers = element("div");
    this.bar = element("form", { class: "row selection", hidden: "" });
    this.status = element("div", { role: "status" });
    this.body = element("div", { class: "stack" });
    const top = element("div", { class: "row" }, this.selection.line, this.savers);
    this.panel.append(top, this.bar, this.status, this.body);

    const { spans = [], chosen = null } = stored(this.key) ?? {};
    this.chosen = chosen;
    this.draw();
    if (spans.length) this.parseWith(spans, chosen);
  }

  get tree() {
    return this.trees.find((tree) => shapeOf(tree) === this.chosen) ?? this.trees[0];
  }

  textOf([start, end]) {
    return this.words.slice(start, end).join("").trim();
  }

  parseWith(spans, chosen = null) {
    return waitFor(ask("parse", { ...this.options, tokens: this.tokens, spans }), {
      place: this.status,
      text: "Parsing again…",
      model: this.options.model,
      show: (answer) => {
        this.status.append(...answer.notes.map(note));
        this.change({ spans, chosen, trees: answer.sentences[0].trees });
      },
    });
  }

  change(changes) {
    Object.assign(this, changes);
    store(this.key, { spans: this.spans, chosen: this.chosen });
    if (this.body.contains(document.activeElement)) this.selection.words[0].focus({ preventScroll: true });
    this.draw();
  }

  /** A new phrase takes the place of those that it contradicts. */
  give(start, end, label) {
    const kept = this.spans.filter((old) => !crosses(old, [start, end]) && (old[0] !== start || old[1] !== end));
    this.selection.clear();
    this.parseWith([...kept, [start, end, label]]);
  }

  showSelection() {
    const { span } = this.selection;
    for (const pill of this.body.querySelectorAll("rect.within")) pill.remove();
    this.bar.hidden = !span;
    if (!span) return;
    const drawn = [...this.picture.querySelectorAll("[data-word]")];
    for (const word of drawn.slice(...span)) mark(word, "within");
    const labels = element("select", {}, new Option("any", ""), this.labels.map((each) => new Option(each)));
    this.bar.onsubmit = (event) => (event.preventDefault(), this.give(...span, labels.value || null));
    this.bar.replaceChildren(
      element("q", {}, this.textOf(span)),
      element("button", { class: "primary end" }, "Make one phrase"),
      element("label", {}, "Label ", labels),
      button("Cancel", () => this.selection.clear()),
    );
  }

  markOf(tree, node, number) {
    if (node.is_tag || !number) return null;
    const isGiven = ([start, end, label]) =>
      start === node.start && end === node.end && [null, node.label, bare(node.label)].includes(label);
    if (this.spans.some(isGiven)) return "given";
    if (tree === this.trees[0]) return node.share < DOUBTFUL_BELOW ? "doubtful" : null;
    return this.trees[0].nodes.some((other) => keyOf(other) === keyOf(node)) ? null : "differs";
  }

  pictureOf(tree) {
    return pictureOf(tree, (node, number) => this.markOf(tree, node, number));
  }

  draw() {
    this.picture = this.pictureOf(this.tree);
    this.savers.replaceChildren(saveButtons(this.tree, `sentence-${this.number}`));
    const given = this.spans.map((span) => {
      const name = `${span[2] ?? ""} “${this.textOf(span)}”`.trim();
      const undo = () => this.parseWith(this.spans.filter((other) => other !== span));
      return button(`${name} ×`, undo, { class: "small given", "aria-label": `Take back ${name}` });
    });
    const parts = [
      given.length > 0 && element("div", { class: "row tight" }, given),
      this.picture,
      this.trees.length > 1 && this.rivals(),
    ];
    this.body.replaceChildren(...parts.filter(Boolean));
  }

  /** They are drawn when they are first opened. */
  rivals() {
    const rank = this.trees.indexOf(this.tree) + 1;
    const which = rank > 1 ? `the tree that you chose, of rank ${rank},` : "this tree";
    const summary = element("summary", {}, `Next-best trees (${which} has ${percent(this.tree.share)})`);
    const details = element("details", {}, summary);
    const fill = () => {
      const cards = this.trees.filter((tree) => tree !== this.tree).map((tree) => this.card(tree));
      details.append(element("div", { class: "cards", style: `--width:${widthOf(this.tree)}px` }, cards));
    };
    details.addEventListener("toggle", fill, { once: true });
    return details;
  }

  card(tree) {
    const rank = this.trees.indexOf(tree) + 1;
    const caption = element(
      "figcaption",
      { class: "row", style: `--share:${100 * tree.share}%` },
      element("b", {}, percent(tree.share)),
      element("span", { class: "soft" }, `rank ${rank}`),
      button("Use this tree", () => this.change({ chosen: rank > 1 ? shapeOf(tree) : null }), { class: "small end" }),
    );
    return element("figure", { class: "card" }, caption, this.pictureOf(tree));
  }
}
