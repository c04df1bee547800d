// Selecting a run of words: by two clicks, by dragging, or with the arrow keys and Space.

import { element } from "./dom.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

const wordAt = (event) => Number(event.target.closest("[data-word]")?.dataset.word);

export class WordSelection {
  #first = null;
  #last = null;
  #isOpen = false; // the next word that is picked ends the run

  /** `words` are as typed, each with the space after it. Clicks count anywhere in `panel`. */
  constructor(words, panel, onChange) {
    this.onChange = onChange;
    this.words = words.map((word, at) =>
      element("span", { role: "button", tabindex: at ? -1 : 0, "data-word": at }, word.trimEnd()),
    );
    const spaced = this.words.flatMap((word, at) => [word, words[at].endsWith(" ") && " "]);
    const label = "The words. Move with the arrow keys, and press Space on the first and the last of a phrase";
    this.line = element("p", { class: "words", role: "group", "aria-label": label }, spaced);
    this.line.addEventListener("keydown", (event) => this.#onKey(event));
    panel.addEventListener("keydown", ({ key }) => key === "Escape" && this.clear());
    panel.addEventListener("click", (event) => wordAt(event) >= 0 && this.#pick(wordAt(event)));
    let pressed = NaN;
    panel.addEventListener("pointerdown", (event) => (pressed = wordAt(event)));
    panel.addEventListener("pointerover", (event) => {
      if (event.buttons && pressed >= 0 && wordAt(event) >= 0) this.#set(pressed, wordAt(event));
    });
  }

  /** [start, end), or null. */
  get span() {
    if (this.#first === null) return null;
    return [Math.min(this.#first, this.#last), Math.max(this.#first, this.#last) + 1];
  }

  clear() {
    this.words[this.#last]?.focus({ preventScroll: true });
    this.#set(null, null);
  }

  #pick(at) {
    if (this.#isOpen) this.#set(this.#first, at);
    else this.#set(at, at, true);
  }

  #set(first, last, isOpen = false) {
    [this.#first, this.#last, this.#isOpen] = [first, last, isOpen];
    const [start, end] = this.span ?? [0, 0];
    this.words.forEach((word, at) => word.setAttribute("aria-pressed", start <= at && at < end));
    this.onChange();
  }

  #onKey(event) {
    const at = wordAt(event);
    if (event.key === " " || event.key === "Enter") {
      this.#pick(at);
    } else if (event.key in STEPS && !event.altKey) {
      const next = Math.max(0, Math.min(at + STEPS[event.key], this.words.length - 1));
      this.words.forEach((word, place) => (word.tabIndex = place === next ? 0 : -1));
      this.words[next].focus();
      if (event.shiftKey) this.#set(this.#last === at ? this.#first : at, next);
    } else {
      return;
    }
    event.preventDefault();
  }
}
