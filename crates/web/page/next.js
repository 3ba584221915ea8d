// The settings of the next game. They touch no game in which somebody has moved.

import { element, find, part, redraw } from "./dom.js";
import { newGame } from "./play.js";
import { change, state, watch } from "./state.js";
import { offerWeights } from "./weights.js";

/** @typedef {import("./play.js").Settings} Settings */

const OTHER_RULES = "other rules…";

const [games, you, level] = ["games", "you", "level"].map((id) => find(id, HTMLSelectElement));
const [spec, hints] = ["spec", "hints"].map((id) => find(id, HTMLInputElement));

/** The first level that uses weights. */
let firstSearch = 0;

/**
 * Changes settings. A run's weights serve only its own rules, and only a level that searches.
 * @param {Partial<Settings>} changes
 */
export function prepare(changes) {
  const others = changes.rules && changes.rules !== state.next.rules ? { opponent: null } : {};
  const next = { ...state.next, ...others, ...changes };
  change({ next: { ...next, level: Math.max(next.level, next.opponent ? firstSearch : 0) } });
}

/** @param {Partial<Settings>} changes */
function choose(changes) {
  prepare(changes);
  if (state.seat && !state.touched) newGame();
}

/** Whether the next game would be played otherwise than the one on the board. */
function differs() {
  const { next, seat, game } = state;
  if (!seat || next.rules !== game.rules || next.you !== seat.you) return true;
  const generation = next.opponent?.generation ?? seat.opponent?.generation;
  const isSame = next.opponent?.run === seat.opponent?.run && next.level === seat.level;
  return next.you !== "both" && !(isSame && generation === seat.opponent?.generation);
}

/** @param {Setup} setup */
export function offerGames(setup) {
  const { presets, rules: own, levels } = setup;
  firstSearch = levels.findIndex(({ searches }) => searches);
  level.append(...levels.map(({ name }, at) => element("option", {}, `${at + 1}: ${name}`)));
  offerWeights(
    "opponent",
    setup,
    () => ({ rules: state.next.rules, pick: state.next.opponent }),
    (opponent) => choose({ opponent }),
  );
  watch(() => {
    const { next } = state;
    const ofRuns = state.runs.flatMap((run) => run.rules ?? []);
    const usual = presets.map(({ name }) => name);
    const names = new Set([...usual, own, ...ofRuns, state.game.rules, next.rules, OTHER_RULES]);
    redraw(games, [...names], () => [...names].map((name) => element("option", {}, name)));
    games.value = part("other").hidden ? next.rules : OTHER_RULES;
    part("rules").textContent = presets.find(({ name }) => name === games.value)?.about ?? "";
    [you.value, level.selectedIndex, hints.checked] = [next.you, next.level, state.hints];
    level.disabled = next.you === "both";
    for (const option of level.options) {
      option.disabled = Boolean(next.opponent) && option.index < firstSearch;
    }
    part("pending").hidden = (state.seat !== null && !state.touched) || !differs();
  });
}

games.onchange = () => {
  part("other").hidden = games.value !== OTHER_RULES;
  if (part("other").hidden) choose({ rules: games.value });
  else change();
};
function restart() {
  const typed = part("other").hidden ? "" : spec.value.trim();
  newGame(typed ? { ...state.next, rules: typed, opponent: null } : state.next);
}
spec.addEventListener("keydown", ({ key }) => key === "Enter" && restart());
part("new").onclick = restart;
you.onchange = () => choose({ you: /** @type {Side | "both"} */ (you.value) });
level.onchange = () => choose({ level: level.selectedIndex });
hints.onchange = () => change({ hints: hints.checked });
