"use strict";

const items = [...document.querySelectorAll("section")].map((section) => ({ section, at: 0 }));
const columnOf = (element) => Number(element.dataset.column);

function show(item, wanted) {
  const { section } = item;
  const at = (item.at = Math.max(0, Math.min(wanted, section.dataset.columns - 1)));
  for (const mark of section.querySelectorAll(".word, .point")) {
    mark.classList.toggle("unread", columnOf(mark) > at);
    mark.setAttribute("aria-current", mark.matches(".word") && columnOf(mark) === at ? "step" : "false");
  }
  // In a narrow window, the figure scrolls to keep the word in its middle.
  const plots = section.querySelector(".plots");
  const [word, frame] = [plots.querySelector("[aria-current=step]"), plots].map((each) => each.getBoundingClientRect());
  plots.scrollLeft += word.x + word.width / 2 - (frame.x + frame.width / 2);
  // A condition that has no word in this column stays at the word before.
  for (const condition of section.querySelectorAll(".condition")) {
    const steps = [...condition.querySelectorAll(".step")];
    const latest = steps.findLast((step) => columnOf(step) <= at);
    for (const step of steps) step.hidden = step !== latest;
  }
}

function move(distance) {
  for (const item of items) show(item, item.at + distance);
}

function save(picture, name) {
  const file = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(file), download: `${name}.svg` }).click();
}

const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

document.addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  move(KEYS[event.key]);
});

for (const button of document.querySelectorAll("[data-move]")) {
  button.addEventListener("click", () => move(Number(button.dataset.move)));
}

for (const button of document.querySelectorAll("[data-save]")) {
  const picture = button.closest("figure").querySelector("svg");
  button.addEventListener("click", () => save(picture, button.dataset.save));
}

for (const item of items) {
  for (const mark of item.section.querySelectorAll(".word, .point")) {
    mark.addEventListener("click", () => show(item, columnOf(mark)));
  }
  show(item, 0);
}

// In a notebook, the frame grows with the page.
if (window.frameElement) {
  new ResizeObserver(() => {
    window.frameElement.style.height = `${document.body.offsetHeight + 2}px`;
  }).observe(document.body);
}
