// Requests to the server, and what the page shows while it waits for them.

import { element, stored } from "./dom.js";

const POLL_MILLISECONDS = 400;

/** Gives the response. An error has the server's message, and its `status`. */
export async function request(path, body, method = body === undefined ? "GET" : "POST") {
  const headers = { "X-Corpus": stored("corpus") ?? "" };
  if (body !== undefined && !(body instanceof Blob)) body = JSON.stringify(body);
  const response = await fetch(`page/${path}`, { method, headers, body }).catch(() => {
    throw new Error("the server does not answer: start gardenpath serve again, and reload this page");
  });
  if (response.ok) return response;
  throw Object.assign(new Error(await response.text()), { status: response.status });
}

export const ask = async (...how) => (await request(...how)).json();

export const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));

const asSentence = (text) => `${text[0].toUpperCase()}${text.slice(1).trim()}`.replace(/[^.?…]$/, "$&.");

export function showError(place, error) {
  place.replaceChildren(element("p", { class: "error" }, asSentence(error.message)));
}

export function showWait(place, text) {
  if (!place.querySelector(".waiting")) place.replaceChildren(element("p", { class: "waiting" }));
  if (place.textContent !== text) place.firstChild.textContent = text;
}

/** Such as downloading or compiling. It is empty for a model that is ready. */
export async function doingOf(model) {
  const doing = (await ask("about")).models.find(({ name }) => name === model)?.doing;
  return doing ? `${model}: ${doing}…` : "";
}

const latest = new WeakMap();

/**
 * Says in `place` what is going on until `work` is done, and then hands its result to `show`.
 * A later wait in the same place takes over from an earlier one.
 */
export async function waitFor(work, { place, text, model, show, fail = showError }) {
  const isAwaited = () => latest.get(place) === work;
  latest.set(place, work);
  showWait(place, text);
  (async () => {
    for (await pause(); model && isAwaited(); await pause()) {
      const doing = await doingOf(model).catch(() => "");
      if (isAwaited()) showWait(place, doing || text);
    }
  })();
  const [outcome] = await Promise.allSettled([work]);
  if (!isAwaited()) return;
  latest.delete(place);
  place.replaceChildren();
  if (outcome.status === "fulfilled") show(outcome.value);
  else fail(place, outcome.reason);
}
