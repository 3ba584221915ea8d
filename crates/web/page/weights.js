// Menus of the weights that serve the game on the board.

import { element, find, redraw } from "./dom.js";
import { sitDown } from "./play.js";
import { change, state, watch } from "./state.js";

/**
 * @param {string} label
 * @param {WeightsPick | null} pick
 */
const option = (label, pick) => element("option", { value: JSON.stringify(pick) }, label);

/** @param {Run} run */
function group({ name, generations }) {
  const each = generations.map(({ generation, elo }) =>
    option(`generation ${generation}, ${Math.round(elo)} Elo`, { run: name, generation }),
  );
  const best = option(`best of ${name}`, { run: name, generation: null });
  return element("optgroup", { label: name }, best, ...each.reverse());
}

/**
 * @param {"opponent" | "analyst"} role
 * @param {Setup} setup
 */
export function offerWeights(role, { engine }) {
  const menu = find(role, HTMLSelectElement);
  menu.onchange = () => {
    const renames = role === "opponent" && state.seated;
    (renames ? sitDown : change)({ [role]: JSON.parse(menu.value), notice: "" });
  };
  watch(() => {
    const { rules } = state.game;
    const runs = state.runs.filter((run) => run.rules === rules && run.generations.length);
    const own = option(engine.rules === rules ? engine.name : "default", null);
    redraw(menu, [rules, runs], () => [own, ...runs.map(group)]);
    menu.value = JSON.stringify(state[role]);
    menu.closest("label")?.toggleAttribute("hidden", !runs.length && !state[role]);
  });
}
