// Calls to the server.

import { change, state, watch } from "./state.js";

/**
 * @template {keyof Answers} C
 * @param {C} name
 * @param {object} question JSON, or the bytes of a file.
 * @param {Record<string, string>} headers
 * @returns {Promise<Answers[C]>}
 */
export async function call(name, question = {}, headers = {}) {
  const body = question instanceof Blob ? question : JSON.stringify(question);
  const response = await fetch(`/api/${name}`, { method: "POST", body, headers }).catch(() => null);
  if (state.offline !== !response) change({ offline: !response });
  if (!response) throw new Error("the server does not answer");
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @param {unknown} error */
export function report(error) {
  // A server that has gone has a sign of its own, which stays.
  if (!state.offline) change({ notice: error instanceof Error ? error.message : String(error) });
}

/**
 * Keeps the answer to a question up to date, with one call at a time. A call that fails is made
 * again when its notice has been dismissed, or the server is back.
 * @template {keyof Answers} C
 * @param {C} name
 * @param {() => object | null} question What to ask now, if anything.
 * @param {{isWhole?: (answer: Answers[C]) => boolean, pause?: number}} options Whether there is no
 *   need to ask again, and the least milliseconds that an answer takes.
 * @returns {(() => Answers[C] | null) & {hasFailed: () => boolean}} The answer to the present
 *   question, if it has come.
 */
export function follow(name, question, { isWhole = () => true, pause = 0 } = {}) {
  /** @type {{key: string, answer: Answers[C] | null} | null} */
  let known = null;
  let busy = false;
  const current = () => (known?.key === JSON.stringify(question()) ? known : null);

  watch(async () => {
    const [asked, have] = [question(), current()];
    const isSettled = have && (have.answer ? isWhole(have.answer) : state.notice || state.offline);
    if (busy || !asked || isSettled) return;
    const key = JSON.stringify(asked);
    const waited = new Promise((resolve) => setTimeout(resolve, pause));
    busy = true;
    try {
      const answer = await call(name, asked);
      await waited;
      known = { key, answer };
    } catch (error) {
      known = { key, answer: null };
      if (current()) report(error);
    }
    busy = false;
    change();
  });
  const hasFailed = () => current()?.answer === null;
  return Object.assign(() => current()?.answer ?? null, { hasFailed });
}
