// What the server says about the game on the board.

import { follow } from "./api.js";
import { branched, state } from "./state.js";

export const position = follow("position", () => ({ game: state.game, ply: state.ply }));

/**
 * Whether the engine has this side.
 * @param {Side} side
 */
export function isEngine(side) {
  return state.view === "play" && state.seated && state.you !== "both" && state.you !== side;
}

export const scores = follow("scores", () => {
  const now = position();
  const wanted = state.view === "review" || (state.view === "play" && state.hints);
  if (!wanted || !now || now.over || isEngine(now.side)) return null;
  return { game: branched(state.ply), weights: state.analyst };
});

/** @param {Review} answer */
export const isWhole = (answer) => answer.steps.length >= state.game.moves.length;

export const review = follow(
  "review",
  () => (state.view === "review" ? { game: state.game, weights: state.analyst } : null),
  { isWhole },
);
