// Analysis: the graph, the verdict on the last move, and what a coach would count.

import { isWhole, position, review } from "./answers.js";
import { button, capital, element, find, part, picture, redraw, table } from "./dom.js";
import { takeOver } from "./play.js";
import { change, goTo, state, tryMoves, watch } from "./state.js";

const FIGURES = /** @type {const} */ (["mobility", "frontier", "stable", "corners"]);
const HEADS = ["", "Black", "White"];
/** So many moves of a better line are written out. */
const LINE_SHOWN = 8;

const graph = part("graph");

/**
 * @param {Step} step
 * @param {number} ply The plies before it.
 */
function drawVerdict({ label, grade, turning, comment, better }, ply) {
  const tags = [grade, turning && "turning point"].flatMap((tag) =>
    tag ? [element("span", { class: `tag ${grade}` }, tag)] : [],
  );
  const parts = [element("h2", {}, label, ...tags), element("p", {}, comment)];
  if (!better.length) return parts;
  const line = better.slice(0, LINE_SHOWN).join(" ") + (better.length > LINE_SHOWN ? " …" : "");
  const link = button(line, () => tryMoves(ply, better), { class: "link", id: "better" });
  return [...parts, element("p", {}, "Better: ", link)];
}

/** @param {Position["figures"]} figures */
function drawFigures({ black, white, parity }) {
  const counted = FIGURES.filter((name) => black[name] !== null && white[name] !== null);
  const rows = counted.map((name) => [name, String(black[name]), String(white[name])]);
  const note = parity
    ? `Odd regions: ${parity.odd_regions}. Without a pass, ${capital(parity.last_move)} moves last.`
    : "";
  return [table([HEADS, ...rows]), element("p", { class: "note" }, note)];
}

/** The plies up to and with the next bad move, beginning again after the last. */
function nextMistake() {
  const bad = review()?.steps.flatMap((step, index) => (step.grade ? [index + 1] : [])) ?? [];
  return bad.find((ply) => ply > state.ply) ?? bad.at(0);
}

watch(() => {
  const [now, seen, { ply, game }] = [position(), review(), state];
  if (state.view !== "review") return;
  if (now) redraw(part("figures"), now.figures, () => drawFigures(now.figures));
  part("return").hidden = !state.main;
  part("mistake").hidden = Boolean(state.main);
  part("mistake").setAttribute("aria-disabled", String(!nextMistake()));
  part("take-over").setAttribute("aria-disabled", String(now?.over));

  const progress = find("progress", HTMLProgressElement);
  progress.value = (seen?.steps.length ?? 0) / Math.max(game.moves.length, 1);
  part("review").setAttribute("aria-busy", String(!seen || !isWhole(seen)));
  const step = seen?.steps[ply - 1];
  const hint = game.moves.length ? "Step through the game" : "Open a game";
  const waiting = ply ? "Analysing…" : `${hint}, or try moves on the board.`;
  redraw(part("verdict"), [step, ply, waiting], () =>
    step ? drawVerdict(step, ply - 1) : [element("p", { class: "note" }, waiting)],
  );
  if (!seen) return;
  redraw(part("totals"), seen.totals, () => [table([HEADS, ...seen.totals])]);
  redraw(graph, seen.graph, () => [picture(seen.graph)]);
  graph.querySelector(".cursor")?.classList.remove("cursor");
  graph.querySelector(`[data-ply="${ply}"]`)?.classList.add("cursor");
});

graph.addEventListener("click", ({ target }) => {
  if (target instanceof SVGElement && target.dataset.ply) goTo(Number(target.dataset.ply));
});
part("mistake").onclick = () => goTo(nextMistake() ?? state.ply);
part("return").onclick = () => change({ ...state.main, main: null, seated: false, piece: null });
part("take-over").onclick = () => {
  const now = position();
  if (now && !now.over) takeOver(now.side);
};
