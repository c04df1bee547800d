// Starts the three jobs, and shows the one that the address names.

import { startCorpus } from "./corpus.js";
import { byId } from "./dom.js";
import { startExplorer } from "./explorer.js";
import { startParse } from "./parse.js";
import { ask, waitFor } from "./server.js";

const JOBS = { parse: startParse, corpus: startCorpus, "word-by-word": startExplorer };
const started = new Set();

function showJob(about) {
  const [named, part] = location.hash.slice(1).split("/");
  const job = Object.hasOwn(JOBS, named) ? named : "parse";
  const view = part === "complexity" ? part : "search";
  for (const each of document.querySelectorAll("[data-job]")) each.hidden = each.dataset.job !== job;
  for (const each of document.querySelectorAll("[data-view]")) each.hidden = each.dataset.view !== view;
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = [`#${job}`, `#${job}/${view}`].includes(link.hash);
    link.setAttribute("aria-current", isCurrent ? "page" : "false");
  }
  if (!started.has(job)) JOBS[job](about);
  started.add(job);
}

// Or a file that is dropped beside its target would replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

waitFor(ask("about"), {
  place: byId("trouble"),
  text: "Asking the server for its models…",
  show(about) {
    addEventListener("hashchange", () => showJob(about));
    showJob(about);
  },
});
