// All that the page knows. Whatever is drawn or asked of the server follows from it.

/**
 * @typedef {object} State
 * @property {View} view
 * @property {Game} game
 * @property {number} ply How many of its moves the board shows.
 * @property {{game: Game, ply: number} | null} main The game itself, while other moves are tried.
 * @property {Side | "both"} you
 * @property {boolean} seated Whether the game is being played here, and not only looked at.
 * @property {number} level
 * @property {number} seed
 * @property {WeightsPick | null} opponent
 * @property {WeightsPick | null} analyst
 * @property {boolean} hints
 * @property {string | null} piece The cell of the piece that is about to move.
 * @property {Run[]} runs
 * @property {string} notice
 */

const STORAGE = "outflank-1";

export const NOBODY = { black: null, white: null, event: null, site: null, date: null };

/** @type {Readonly<State>} */
export const state = {
  view: "play",
  game: { rules: "othello", start: "", moves: [], details: NOBODY, imposed: 0, stated: null },
  ply: 0,
  main: null,
  you: "black",
  seated: true,
  level: 2,
  seed: 0,
  opponent: null,
  analyst: null,
  hints: false,
  piece: null,
  runs: [],
  notice: "",
};

/** @type {(() => void)[]} */
const watchers = [];
let started = false;

/** @param {() => void} watcher */
export function watch(watcher) {
  watchers.push(watcher);
}

/** @param {Partial<State>} changes */
export function change(changes = {}) {
  Object.assign(state, changes);
  if (started) watchers.forEach((watcher) => watcher());
}

/** Begins to tell the watchers. */
export function start() {
  started = true;
  change();
  addEventListener("pagehide", () => {
    sessionStorage.setItem(STORAGE, JSON.stringify({ ...state, runs: [], notice: "" }));
  });
}

/** Takes up what this tab had before it was reloaded, and says whether there was anything. */
export function restore() {
  const saved = sessionStorage.getItem(STORAGE);
  if (saved) change(JSON.parse(saved));
  return saved !== null;
}

/** @param {number} ply */
export function goTo(ply) {
  change({ ply: Math.max(0, Math.min(ply, state.game.moves.length)), piece: null, notice: "" });
}

/**
 * The game with other moves after its first plies.
 * @param {number} ply
 * @param {string[]} moves
 */
export function branched(ply, moves = []) {
  const { game } = state;
  const imposed = Math.min(game.imposed, ply);
  return { ...game, moves: [...game.moves.slice(0, ply), ...moves], imposed, stated: null };
}

/**
 * The game to come back to, after leaving it at `ply`.
 * @param {number} ply
 */
export function kept(ply) {
  const main = state.main ?? { game: state.game, ply };
  return { ...main, ply: Math.min(main.ply, ply) };
}

/**
 * Tries other moves, keeping the game to come back to, and shows the first of them.
 * @param {number} ply
 * @param {string[]} moves
 */
export function tryMoves(ply, moves) {
  const main = state.main || ply < state.game.moves.length ? kept(ply) : null;
  change({ game: branched(ply, moves), ply: ply + 1, main, piece: null, notice: "" });
}
