// Playing: the choice of game and opponent, moves, and the engine's replies.

import { isEngine, position, scores } from "./answers.js";
import { call, follow, report } from "./api.js";
import { element, find, part, redraw } from "./dom.js";
import { NOBODY, branched, change, goTo, kept, state, tryMoves, watch } from "./state.js";

/** Time to see one's own discs turn over. */
const PAUSE = matchMedia("(prefers-reduced-motion)").matches ? 0 : 550;
const OTHER_RULES = "other rules…";

const [games, you, level] = ["games", "you", "level"].map((id) => find(id, HTMLSelectElement));
const [spec, hints] = ["spec", "hints"].map((id) => find(id, HTMLInputElement));

/**
 * Begins to play, and puts the players' names on the game.
 * @param {Partial<import("./state.js").State>} changes
 */
export function sitDown(changes) {
  const next = { ...state, ...changes };
  const generation = next.opponent?.generation ?? null;
  const who = generation === null ? "Outflank" : `Generation ${generation}`;
  const engine = `${who}, level ${next.level + 1}`;
  const name = (/** @type {Side} */ side) =>
    next.you === "both" ? null : next.you === side ? "You" : engine;
  const game = { ...next.game, details: { ...NOBODY, black: name("black"), white: name("white") } };
  change({ ...changes, game, view: "play", seated: true, piece: null, notice: "" });
}

/**
 * What changes when another game comes on the board. Weights serve only their own rules.
 * @param {Game} game
 */
export function arrival(game) {
  const weights = game.rules === state.game.rules ? {} : { opponent: null, analyst: null };
  return { ...weights, game, ply: 0, main: null, piece: null, notice: "" };
}

/**
 * @param {string} rules
 * @param {Partial<import("./state.js").State>} changes
 */
export async function newGame(rules, changes = {}) {
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const game = await call("start", { rules, seed }).catch(report);
  if (game) sitDown({ ...arrival(game), seed, ...changes });
}

/**
 * Plays on from the position shown, as the side to move there.
 * @param {Side} side
 * @param {string[]} moves
 */
export function takeOver(side, moves = []) {
  const [{ ply }, you] = [state, state.you === "both" ? state.you : side];
  sitDown({ game: branched(ply, moves), ply: ply + moves.length, main: kept(ply), you });
}

/**
 * Makes a person's move.
 * @param {string} name
 */
export function move(name) {
  const [now, { ply }] = [position(), state];
  if (!now) return;
  if (state.view === "review") {
    if (state.game.moves[ply] === name) goTo(ply + 1);
    else tryMoves(ply, [name]);
  } else if (state.seated) {
    change({ game: branched(ply, [name]), ply: ply + 1, piece: null, notice: "" });
  } else {
    takeOver(now.side, [name]);
  }
}

/** The plies before the last move that a person chose, or −1. */
function lastChoice() {
  const turns = position()?.turns.slice(0, state.ply) ?? [];
  return turns.findLastIndex((turn) => turn.number !== null && !isEngine(turn.side));
}

const reply = follow(
  "reply",
  () => {
    const [now, { game, ply, level, opponent, seed }] = [position(), state];
    const goesOn = state.view === "play" && state.seated && ply === game.moves.length;
    const isDue = goesOn && now && !now.over && (now.must_pass || isEngine(now.side));
    return isDue ? { game, level, weights: opponent, seed: (seed + ply) >>> 0 } : null;
  },
  { pause: PAUSE },
);

watch(() => {
  const [answer, { ply }] = [reply(), state];
  const trained = (answer ?? scores())?.trained;
  if (trained !== undefined || !ply) part("untrained").hidden = trained ?? true;
  if (answer) change({ game: branched(ply, [answer.move]), ply: ply + 1 });
});

/** @param {Setup} setup */
export function offerGames({ presets, rules: own, levels }) {
  level.append(...levels.map((name, at) => element("option", {}, `${at + 1}: ${name}`)));
  watch(() => {
    const { rules } = state.game;
    const ofRuns = state.runs.flatMap((run) => run.rules ?? []);
    const names = new Set([...presets.map(({ name }) => name), own, ...ofRuns, rules, OTHER_RULES]);
    redraw(games, [...names], () => [...names].map((name) => element("option", {}, name)));
    games.value = part("other").hidden ? rules : OTHER_RULES;
    part("rules").textContent = presets.find(({ name }) => name === games.value)?.about ?? "";
    [you.value, level.selectedIndex, hints.checked] = [state.you, state.level, state.hints];
    level.disabled = state.you === "both";
    part("undo").setAttribute("aria-disabled", String(lastChoice() < 0));
  });
}

games.onchange = () => {
  part("other").hidden = games.value !== OTHER_RULES;
  if (part("other").hidden) newGame(games.value);
  else change();
};
const restart = () => newGame((!part("other").hidden && spec.value.trim()) || state.game.rules);
spec.addEventListener("keydown", ({ key }) => key === "Enter" && restart());
part("new").onclick = restart;
you.onchange = () =>
  (state.seated ? sitDown : change)({ you: /** @type {Side | "both"} */ (you.value) });
level.onchange = () => (state.seated ? sitDown : change)({ level: level.selectedIndex });
hints.onchange = () => change({ hints: hints.checked });
part("undo").onclick = () => {
  const ply = lastChoice();
  if (ply >= 0 && state.seated) change({ game: branched(ply), ply, piece: null, notice: "" });
  else if (ply >= 0) goTo(ply);
};
