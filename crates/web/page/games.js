// The game, its variation, and the games before it. Only this file replaces a game.

import { NOBODY, change, state } from "./state.js";

/** @typedef {import("./state.js").Table} Table */

/** So many replaced games are kept. */
const MOST_EARLIER = 50;

/** What is put away at each step. */
export const CLEARED = { piece: null, notice: "" };

/**
 * The game's start with other moves, and so without its result.
 * @param {string[]} moves
 * @returns {Game}
 */
export function withMoves(moves) {
  const imposed = Math.min(state.game.imposed, shared(moves));
  return { ...state.game, moves, imposed, stated: null };
}

/** What the board steps through: the variation, which nobody played, or else the game. */
export const line = () =>
  state.variation ? { ...withMoves(state.variation), details: NOBODY } : state.game;

/** The moves that lead to the position on the board. */
export const movesSoFar = () => line().moves.slice(0, state.ply);

/** Whether the board shows the game as it stands. */
export const isPresent = () => !state.variation && state.ply === state.game.moves.length;

/**
 * How many of their first plies some moves share with the game.
 * @param {string[]} moves
 */
export function shared(moves) {
  const first = moves.findIndex((move, ply) => move !== state.game.moves[ply]);
  return first < 0 ? moves.length : first;
}

/** @param {number} ply */
export function goTo(ply) {
  change({ ply: Math.max(0, Math.min(ply, line().moves.length)), ...CLEARED });
}

/**
 * Tries other moves after some plies, and shows the first of them.
 * @param {number} ply
 * @param {string[]} moves
 */
export function tryMoves(ply, moves) {
  const all = [...line().moves.slice(0, ply), ...moves];
  change({ variation: shared(all) < all.length ? all : null, ply: ply + 1, ...CLEARED });
}

/** Leaves a variation where it began, and an earlier position for the last. */
export function goBack() {
  const ply = state.variation ? shared(state.variation) : state.game.moves.length;
  change({ variation: null, ply, ...CLEARED });
}

/**
 * Puts another game on the board, and keeps the one that was there.
 * @param {Table} table
 * @param {View} view
 */
export function replace(table, view) {
  const { game, seat, touched } = state;
  const staysInList = state.listed !== null && table.listed !== null;
  const isKept = seat ? touched : !staysInList && (game.start || game.moves.length);
  const left = isKept ? [{ game, seat, touched, listed: null }] : [];
  const others = state.earlier.filter((other) => other !== table);
  const earlier = [...left, ...others].slice(0, MOST_EARLIER);
  // Weights serve only their own rules.
  const { rules, moves } = table.game;
  const analyst = rules === game.rules ? state.analyst : null;
  const isUsual = rules === game.rules || rules === state.next.rules;
  const next = isUsual ? state.next : { ...state.next, rules, opponent: null };
  const shown = { view, variation: null, ply: moves.length, ...CLEARED };
  change({ ...table, ...shown, earlier, analyst, next });
}

/**
 * The players, or else the first moves.
 * @param {Game} game
 */
export function title({ details: { black, white }, moves }) {
  if (black || white) return `${black ?? "?"} – ${white ?? "?"}`;
  return moves.slice(0, 8).join(" ") || "a position";
}
