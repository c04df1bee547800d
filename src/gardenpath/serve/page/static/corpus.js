// The job Corpus: sending the files, and following the server as it parses them.

import { showComplexity } from "./complexity.js";
import { byId, count, element, note, remember, store, stored, valuesOf } from "./dom.js";
import { chosenFiles, droppedFiles } from "./files.js";
import { showSearch, startSearch } from "./search.js";
import { ask, doingOf, pause, request, showError, showWait } from "./server.js";

const UPLOADS_AT_ONCE = 4;
const GONE = 410;
const NEEDS_AN_OPTION = /--(column|sheet|field|tier|encoding)/;

const form = byId("corpus-form");
const status = byId("corpus-status");
let limits;
let turn = 0; // goes up with each action, so that an earlier one stops

/** `stage` is "empty", "uploading", or one of the server's. */
function showStage(stage) {
  const isBusy = stage === "uploading" || stage === "parsing";
  byId("drop").hidden = stage !== "empty";
  byId("corpus-about").hidden = stage === "empty";
  byId("cancel").hidden = byId("progress").hidden = !isBusy;
  byId("parse-again").hidden = byId("remove").hidden = isBusy;
  byId("results").hidden = stage !== "ready";
  byId("corpus-notes").replaceChildren();
  if (!isBusy) status.replaceChildren();
}

function showProgress(text, done, total) {
  showWait(status, text);
  if (total > 1) Object.assign(byId("progress"), { max: total, value: done });
  else byId("progress").removeAttribute("value");
}

function showList(messages, title, attributes) {
  if (!messages.length) return;
  const list = element("ul", { tabindex: 0 }, messages.map((message) => element("li", {}, message)));
  byId("corpus-notes").append(element("details", attributes, element("summary", {}, title), list));
}

function showOutcome({ stage, error, failures, notes, files, sentences, words }) {
  const sizes = [count(files, "file"), count(sentences, "sentence"), count(words, "token")];
  byId("corpus-size").textContent = sizes.slice(0, stage === "ready" ? 3 : 1).join(" · ");
  if (error) showError(status, new Error(error));
  if (stage === "cancelled") status.append(note("Parsing was cancelled. The files are still here."));
  showList(failures, `${count(failures.length, "file or row", "files or rows")} failed`, { class: "error", open: "" });
  showList(notes, count(notes.length, "note"), { class: "note" });
  if (stage === "failed" || failures.some((failure) => NEEDS_AN_OPTION.test(failure))) byId("reading").open = true;
  if (stage === "ready") return Promise.all([showSearch(), showComplexity()]);
}

async function follow(isCurrent) {
  for (; ; await pause()) {
    const corpus = await ask("corpus");
    const doing = corpus.stage === "parsing" && !corpus.sentences && (await doingOf(corpus.model));
    if (!isCurrent()) return;
    if (corpus.stage === "new") return remove("The reload came before all the files were sent. Add them again.");
    byId("corpus-name").textContent = corpus.name;
    showStage(corpus.stage);
    if (corpus.stage !== "parsing") return showOutcome(corpus);
    const files = `${corpus.done.toLocaleString("en")} of ${count(corpus.files, "file")}`;
    showProgress(doing || `Parsing: ${files}, ${count(corpus.sentences, "sentence")}…`, corpus.done, corpus.files);
  }
}

async function parse(isCurrent) {
  await request("corpus/parse", valuesOf(form));
  await follow(isCurrent);
}

async function remove(why) {
  const key = stored("corpus");
  const removal = key && request("corpus", undefined, "DELETE").catch(() => {});
  store("corpus", null);
  showStage("empty");
  if (why) status.append(note(why));
  await removal;
}

async function upload(files, isCurrent) {
  const megabytes = files.reduce((sum, [, file]) => sum + file.size, 0) / 1e6;
  if (!files.length) throw new Error("there is no file in that folder");
  if (files.length > limits.files || megabytes > limits.megabytes) {
    throw new Error(
      `a corpus may have ${count(limits.files, "file")} and ${limits.megabytes} MB, and this has ` +
        `${files.length.toLocaleString("en")} and ${Math.ceil(megabytes)} MB: add a part of it`,
    );
  }
  await remove();
  store("corpus", (await ask("corpus", {})).key);
  byId("corpus-name").textContent = count(files.length, "file");
  byId("corpus-size").textContent = "";
  showStage("uploading");
  const waiting = [...files];
  let sent = 0;
  const send = async () => {
    while (waiting.length && isCurrent()) {
      showProgress(`Adding files: ${sent} of ${files.length}…`, sent, files.length);
      const [name, file] = waiting.shift();
      await request(`corpus/file?${new URLSearchParams({ name })}`, file, "PUT");
      sent += 1;
    }
  };
  try {
    await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, send));
  } catch (error) {
    waiting.length = 0;
    if (isCurrent()) await remove();
    throw error;
  }
  if (isCurrent()) await parse(isCurrent);
}

async function cancel(isCurrent) {
  if ((await ask("corpus/cancel", {})).stage === "new") await remove();
  else await follow(isCurrent);
}

async function act(action) {
  const own = ++turn;
  try {
    await action(() => own === turn);
  } catch (error) {
    if (own !== turn) return;
    if (error.status === GONE) await remove();
    showError(status, error);
  }
}

function acceptFiles() {
  for (const opener of form.querySelectorAll("[data-opens]")) {
    const input = byId(opener.dataset.opens);
    opener.addEventListener("click", () => input.click());
    input.addEventListener("change", () => {
      const files = chosenFiles(input);
      input.value = "";
      act((isCurrent) => upload(files, isCurrent));
    });
  }
  const job = form.parentElement;
  const isForUs = (event) => !job.hidden && event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => job.classList.toggle("dragging", isForUs(event)));
  addEventListener("dragleave", () => job.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    job.classList.remove("dragging");
    if (isForUs(event)) act(async (isCurrent) => upload(await droppedFiles(event.dataTransfer), isCurrent));
  });
}

export function startCorpus(about) {
  limits = about.limits;
  form.elements.model.append(...about.models.map(({ name }) => new Option(name)));
  for (const [name, title] of Object.entries(about.formats)) {
    form.elements.input.append(new Option(`${name} (${title})`, name));
  }
  remember(form);
  acceptFiles();
  startSearch();
  form.addEventListener("submit", () => stored("corpus") && act(parse));
  byId("cancel").addEventListener("click", () => act(cancel));
  byId("remove").addEventListener("click", () => act(() => remove()));
  if (stored("corpus")) act(follow);
}
