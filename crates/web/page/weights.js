// Menus of the weights that serve a game.

import { element, find, redraw } from "./dom.js";
import { state, watch } from "./state.js";

/**
 * @param {string} label
 * @param {WeightsPick | null} pick
 */
const option = (label, pick) => element("option", { value: JSON.stringify(pick) }, label);

/** @param {Run} run */
function group({ name, generations }) {
  const each = generations.map(({ generation, elo }) =>
    option(`${name}, generation ${generation}, ${Math.round(elo)} Elo`, { run: name, generation }),
  );
  const best = option(`best of ${name}`, { run: name, generation: null });
  return element("optgroup", { label: name }, best, ...each.reverse());
}

/**
 * @param {string} id
 * @param {Setup} setup
 * @param {() => {rules: string, pick: WeightsPick | null}} current
 * @param {(pick: WeightsPick | null) => void} choose
 */
export function offerWeights(id, { engine }, current, choose) {
  const menu = find(id, HTMLSelectElement);
  menu.onchange = () => choose(JSON.parse(menu.value));
  watch(() => {
    const { rules, pick } = current();
    const runs = state.runs.filter((run) => run.rules === rules && run.generations.length);
    const own = option(engine.rules === rules ? engine.name : "default", null);
    redraw(menu, [rules, runs], () => [own, ...runs.map(group)]);
    menu.value = JSON.stringify(pick);
    menu.closest("label")?.toggleAttribute("hidden", !runs.length && !pick);
  });
}
