// What the server says about the game on the board.

import { follow } from "./api.js";
import { line, movesSoFar, withMoves } from "./games.js";
import { state } from "./state.js";

export const position = follow("position", () => ({ game: line(), ply: state.ply }));

/**
 * Whether the engine has this side.
 * @param {Side} side
 */
export function isEngine(side) {
  const you = state.seat?.you ?? "both";
  return state.view === "play" && you !== "both" && you !== side;
}

export const scores = follow("scores", () => {
  const now = position();
  const wanted = state.view === "review" || (state.view === "play" && state.hints);
  if (!wanted || !now || now.over || isEngine(now.side)) return null;
  return { game: withMoves(movesSoFar()), weights: state.analyst };
});

/** @param {Review} answer */
export const isWhole = (answer) => answer.steps.length >= line().moves.length;

export const review = follow(
  "review",
  () => (state.view === "review" ? { game: line(), weights: state.analyst } : null),
  { isWhole },
);
