// Playing: beginning a game, moves, and the engine's replies.

import { isEngine, position, scores } from "./answers.js";
import { call, follow, report } from "./api.js";
import { part } from "./dom.js";
import {
  CLEARED,
  goTo,
  isPresent,
  line,
  movesSoFar,
  replace,
  tryMoves,
  withMoves,
} from "./games.js";
import { NOBODY, change, state, watch } from "./state.js";

/** @typedef {import("./state.js").State["next"]} Settings */

/** Time to see one's own discs turn over. */
const PAUSE = matchMedia("(prefers-reduced-motion)").matches ? 0 : 550;

const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

/**
 * Begins to play a game, and puts the players' names on it.
 * @param {Game} game
 * @param {Settings} settings
 * @param {number} seed
 * @param {boolean} touched
 */
function sitDown(game, { rules, you, level, opponent: picked }, seed, touched) {
  // A run's best may change during the game.
  const best = state.runs.find((run) => run.name === picked?.run)?.best ?? null;
  const pick = picked && { ...picked, generation: picked.generation ?? best };
  const opponent = rules === game.rules ? pick : null;
  const who = opponent ? `${opponent.run}, generation ${opponent.generation}` : "Outflank";
  const name = (/** @type {Side} */ side) =>
    you === "both" ? null : you === side ? "You" : `${who}, level ${level + 1}`;
  const details = { ...NOBODY, black: name("black"), white: name("white") };
  const seat = { you, level, opponent, seed };
  replace({ game: { ...game, details }, seat, listed: null, touched }, "play");
}

/**
 * Begins a game, unless other settings are chosen meanwhile.
 * @param {Settings} settings
 */
export async function newGame(settings = state.next) {
  const [{ next }, seed] = [state, newSeed()];
  const game = await call("start", { rules: settings.rules, seed }).catch(report);
  if (!game || next !== state.next) return;
  change({ next: { ...settings, rules: game.rules } });
  sitDown(game, state.next, seed, false);
}

/**
 * Begins a game at the position shown, as the side to move there. The moves so far are not its
 * players' own.
 * @param {Side} side
 * @param {string[]} moves
 */
export function takeOver(side, moves = []) {
  const game = { ...withMoves([...movesSoFar(), ...moves]), imposed: state.ply };
  sitDown(game, { ...state.next, you: state.next.you === "both" ? "both" : side }, newSeed(), true);
}

/**
 * Gives the game that is being played other moves. Unless they only go on from its last position,
 * or take back a move of a game that is not over, it is kept as it was.
 * @param {string[]} moves
 */
function playOn(moves) {
  const [game, { seat }] = [withMoves(moves), state];
  if (isPresent() && !position()?.over) {
    change({ game, ply: moves.length, touched: true, ...CLEARED });
  } else {
    replace({ game, seat, listed: null, touched: true }, "play");
  }
}

/**
 * Makes a person's move.
 * @param {string} name
 */
export function move(name) {
  const [now, { ply }] = [position(), state];
  if (!now) return;
  if (state.view === "review") {
    if (line().moves[ply] === name) goTo(ply + 1);
    else tryMoves(ply, [name]);
  } else if (state.seat) {
    playOn([...movesSoFar(), name]);
  } else {
    takeOver(now.side, [name]);
  }
}

/**
 * Says why a move is not allowed.
 * @param {string} name
 */
export async function refuse(name) {
  const question = { game: withMoves(movesSoFar()), move: name };
  const why = await call("refusal", question).catch(() => null);
  const spelling = "write a cell such as f5, a piece's move such as a2-c2, or pass";
  change({ notice: `“${name}” is not a legal move here: ${why ?? spelling}` });
}

/** The plies before the last move that a person chose, or −1. */
function lastChoice() {
  const turns = position()?.turns.slice(0, state.ply) ?? [];
  return turns.findLastIndex((turn) => turn.number !== null && !isEngine(turn.side));
}

export const reply = follow(
  "reply",
  () => {
    const [now, { game, seat, ply }] = [position(), state];
    if (!seat || !now || now.over || state.view !== "play" || !isPresent()) return null;
    const { level, opponent: weights, seed } = seat;
    const isDue = now.must_pass || isEngine(now.side);
    return isDue ? { game, level, weights, seed: (seed + ply) >>> 0 } : null;
  },
  { pause: PAUSE },
);

watch(() => {
  const [answer, { ply, game }] = [reply(), state];
  const trained = (answer ?? scores())?.trained;
  if (trained !== undefined || !ply) part("untrained").hidden = trained ?? true;
  part("undo").setAttribute("aria-disabled", String(lastChoice() < 0));
  if (answer) change({ game: withMoves([...game.moves, answer.move]), ply: ply + 1 });
});

part("undo").onclick = () => {
  const ply = lastChoice();
  if (ply >= 0 && state.seat) playOn(state.game.moves.slice(0, ply));
  else if (ply >= 0) goTo(ply);
};
