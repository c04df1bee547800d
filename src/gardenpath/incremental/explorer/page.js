"use strict";

const sentences = [...document.querySelectorAll("section")].map((section) => ({
  section,
  words: [...section.querySelectorAll(".word")],
  steps: [...section.querySelectorAll(".step")],
  at: 0,
}));

function show(sentence, wanted) {
  const { section, words, steps } = sentence;
  const at = (sentence.at = Math.max(0, Math.min(wanted, words.length - 1)));
  words.forEach((word, step) => {
    word.classList.toggle("unread", step > at);
    word.setAttribute("aria-current", step === at ? "step" : "false");
    steps[step].hidden = step !== at;
  });
  for (const point of section.querySelectorAll("[data-step]")) {
    point.classList.toggle("unread", Number(point.dataset.step) > at);
  }
  section.querySelector(".cursor").setAttribute("x", `${(100 * at) / words.length}%`);
  const strip = section.querySelector(".strip");
  strip.scrollLeft = words[at].offsetLeft - strip.clientWidth / 2;
}

// All the sentences move together, so a pair that has been lined up stays so.
function move(distance) {
  for (const sentence of sentences) show(sentence, sentence.at + distance);
}

const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

document.addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (document.activeElement.matches(".word")) document.activeElement.blur();
  move(KEYS[event.key]);
});

for (const button of document.querySelectorAll("[data-move]")) {
  button.addEventListener("click", () => move(Number(button.dataset.move)));
}

for (const sentence of sentences) {
  sentence.words.forEach((word, step) => word.addEventListener("click", () => show(sentence, step)));
  show(sentence, 0);
}

// In a notebook, the frame grows with the page.
if (window.frameElement) {
  new ResizeObserver(() => {
    window.frameElement.style.height = `${document.body.offsetHeight + 2}px`;
  }).observe(document.body);
}
