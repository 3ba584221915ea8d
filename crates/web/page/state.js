// All that the page knows. Whatever is drawn or asked of the server follows from it.

/**
 * Who plays a game here. It is settled when the game begins.
 * @typedef {object} Seat
 * @property {Side | "both"} you
 * @property {number} level
 * @property {WeightsPick | null} opponent
 * @property {number} seed
 */

/**
 * A game, and all that belongs to it.
 * @typedef {object} Table
 * @property {Game} game
 * @property {Seat | null} seat None for a record that was opened.
 * @property {number | null} listed Its place among the games of the file.
 * @property {boolean} touched Whether a person has moved in it, or has chosen its position.
 */

/**
 * @typedef {object} Rest
 * @property {View} view
 * @property {string[] | null} variation Moves from the start that are tried instead of the game's.
 * @property {number} ply How many moves of the variation, or else of the game, the board shows.
 * @property {Omit<Seat, "seed"> & {rules: string}} next The settings of the next game.
 * @property {Table[]} earlier The games that others have replaced, the latest first.
 * @property {WeightsPick | null} analyst
 * @property {boolean} hints
 * @property {string | null} piece The cell of the piece that is about to move.
 * @property {"time" | "games"} axis
 * @property {Run[]} runs
 * @property {Chart[]} charts
 * @property {boolean} offline
 * @property {string} notice
 */

/** @typedef {Table & Rest} State */

const STORAGE = "outflank-2";

export const NOBODY = { black: null, white: null, event: null, site: null, date: null };

/** @type {Readonly<State>} */
export const state = {
  game: { rules: "othello", start: "", moves: [], details: NOBODY, imposed: 0, stated: null },
  seat: null,
  listed: null,
  touched: false,
  view: "play",
  variation: null,
  ply: 0,
  next: { rules: "othello", you: "black", level: 2, opponent: null },
  earlier: [],
  analyst: null,
  hints: false,
  piece: null,
  axis: "time",
  runs: [],
  charts: [],
  offline: false,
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
    const passing = { runs: [], charts: [], offline: false, notice: "" };
    sessionStorage.setItem(STORAGE, JSON.stringify({ ...state, ...passing }));
  });
}

/** Takes up what this tab had before it was reloaded, and says whether there was anything. */
export function restore() {
  const saved = sessionStorage.getItem(STORAGE);
  if (saved) change(JSON.parse(saved));
  return saved !== null;
}
