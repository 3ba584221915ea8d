// What surrounds the board: the players, the state of the game, and the ways through it.

import { isEngine, position, scores } from "./answers.js";
import { capital, find, part } from "./dom.js";
import { move } from "./play.js";
import { change, goTo, state, watch } from "./state.js";

/** The buttons that step, by the keys that do the same. @type {Record<string, [string, number]>} */
const STEPS = {
  Home: ["first", -Infinity],
  ArrowLeft: ["back", -1],
  ArrowRight: ["forward", 1],
  End: ["last", Infinity],
};

const typed = find("typed", HTMLInputElement);

/**
 * @param {Side} side
 * @param {Position} now
 */
function drawPlayer(side, now) {
  const inHand = now.in_hand[side];
  part(`${side}-name`).textContent = state.game.details[side] ?? capital(side);
  part(`${side}-count`).textContent = String(now.figures[side].discs);
  part(`${side}-hand`).textContent = inHand === null ? "" : `${inHand} in hand`;
  part(side).classList.toggle("to-move", !now.over && now.side === side);
}

/** @param {Position} now */
function status(now) {
  const last = now.turns[state.ply - 1];
  const passed = last?.move === "pass" && !now.over ? `${capital(last.side)} passed. ` : "";
  const thinks = isEngine(now.side) && !now.over && state.ply === state.game.moves.length;
  const { stated, moves } = state.game;
  if (stated && !now.over && state.ply === moves.length) {
    const winner = stated.margin > 0 ? "Black" : "White";
    return `Recorded as ${stated.margin ? `a win for ${winner}` : "a draw"}`;
  }
  return passed + (thinks && !now.must_pass ? `${capital(now.side)} is thinking…` : now.status);
}

watch(() => {
  const now = position();
  if (!now) return;
  drawPlayer("black", now);
  drawPlayer("white", now);
  part("status").textContent = status(now);
  const worth = scores()?.moves.find((one) => one.move === "pass")?.text;
  part("pass").textContent = worth ? `Pass, ${worth}` : "Pass";
  part("pass").hidden = !now.may_pass || isEngine(now.side);
  for (const [id, plies] of Object.values(STEPS)) {
    const isAtEnd = state.ply === (plies < 0 ? 0 : state.game.moves.length);
    part(id).setAttribute("aria-disabled", String(isAtEnd));
  }
});

for (const [id, plies] of Object.values(STEPS)) part(id).onclick = () => goTo(state.ply + plies);
part("pass").onclick = () => move("pass");

typed.addEventListener("keydown", (event) => {
  const now = position();
  const text = typed.value.toLowerCase().replace(/\s/g, "");
  if (event.key !== "Enter" || !text || !now || isEngine(now.side)) return;
  const legal = [...now.targets.map((course) => course.move), ...(now.may_pass ? ["pass"] : [])];
  const meant = legal.find((name) => name.replace("-", "") === text.replace("-", ""));
  typed.value = "";
  if (meant) move(meant);
  else change({ notice: `“${text}” is not a legal move here` });
});

addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isWriting =
    target instanceof HTMLElement &&
    target.matches("select, textarea, input[type=text]") &&
    (target !== typed || typed.value !== "");
  if (isWriting || state.view === "runs" || event.ctrlKey || event.metaKey || event.altKey) return;
  if (Object.hasOwn(STEPS, key)) {
    event.preventDefault();
    goTo(state.ply + STEPS[key][1]);
  } else if (/^[a-z]$/i.test(key)) {
    typed.focus();
  }
});
