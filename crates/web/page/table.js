// What surrounds the board: the players, the state of the game, and the ways through it.

import { isEngine, position, scores } from "./answers.js";
import { capital, element, find, part, redraw } from "./dom.js";
import { goBack, goTo, isPresent, line } from "./games.js";
import { move, refuse, reply } from "./play.js";
import { state, watch } from "./state.js";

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
  const name = part(`${side}-name`);
  name.title = name.textContent = line().details[side] ?? capital(side);
  part(`${side}-count`).textContent = String(now.figures[side].discs);
  part(`${side}-hand`).textContent = inHand === null ? "" : `${inHand} in hand`;
  part(side).classList.toggle("to-move", !now.over && now.side === side);
}

/** @param {Position} now */
function status(now) {
  const last = now.turns[state.ply - 1];
  const passed = last?.move === "pass" && !now.over ? `${capital(last.side)} passed. ` : "";
  if (now.recorded) {
    return `Recorded as ${now.recorded}` + (now.over ? `. On the board: ${now.status}` : "");
  }
  if (!isEngine(now.side) || now.over || now.must_pass || !isPresent()) return passed + now.status;
  const isStuck = state.offline || reply.hasFailed();
  return `${passed}${capital(now.side)} ${isStuck ? "cannot answer" : "is thinking…"}`;
}

/** @param {Position} now */
function whereabouts({ turns }) {
  const count = (/** @type {typeof turns} */ some) => some.filter(({ number }) => number).length;
  if (state.variation) return ["Variation", " · back to the game"];
  return [`Move ${count(turns.slice(0, state.ply))} of ${count(turns)}`, " · to the end"];
}

watch(() => {
  const now = position();
  if (!now) return;
  drawPlayer("black", now);
  drawPlayer("white", now);
  part("status").textContent = status(now);
  part("reason").textContent = now.reason;
  part("return").hidden = isPresent();
  const [place, way] = whereabouts(now);
  redraw(part("return"), place, () => [place, element("span", {}, way)]);
  const worth = scores()?.moves.find((one) => one.move === "pass")?.text;
  part("pass").textContent = worth ? `Pass, ${worth}` : "Pass";
  part("pass").hidden = !now.may_pass || isEngine(now.side);
  for (const [id, plies] of Object.values(STEPS)) {
    const isAtEnd = state.ply === (plies < 0 ? 0 : line().moves.length);
    part(id).setAttribute("aria-disabled", String(isAtEnd));
  }
});

for (const [id, plies] of Object.values(STEPS)) part(id).onclick = () => goTo(state.ply + plies);
part("return").onclick = goBack;
// The second half of a double click would pass for the other player.
part("pass").onclick = ({ detail }) => detail > 1 || move("pass");

typed.addEventListener("keydown", (event) => {
  const now = position();
  const text = typed.value.toLowerCase().replace(/\s/g, "");
  if (event.key !== "Enter" || !text || !now || isEngine(now.side)) return;
  const legal = [...now.targets.map((course) => course.move), ...(now.may_pass ? ["pass"] : [])];
  const meant = legal.find((name) => name.replace("-", "") === text.replace("-", ""));
  typed.value = "";
  if (meant) move(meant);
  else refuse(text);
});

addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isWriting =
    target instanceof HTMLElement &&
    target.matches("textarea, input[type=text], [popover] *") &&
    (target !== typed || typed.value !== "");
  if (isWriting || state.view === "runs" || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "?" && state.view === "review") {
    event.preventDefault();
    part("worst").click();
  } else if (Object.hasOwn(STEPS, key) && !(target instanceof HTMLSelectElement)) {
    event.preventDefault();
    goTo(state.ply + STEPS[key][1]);
  } else if (/^[a-z]$/i.test(key)) {
    // Also from a menu, which would take a move's letter for a choice of its own.
    typed.focus();
  }
});
