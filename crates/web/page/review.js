// Analysis: the graph, the verdict on the last move, and what a coach would count.

import { isWhole, position, review, scores } from "./answers.js";
import { button, capital, element, find, part, picture, redraw, table } from "./dom.js";
import { goTo, line, tryMoves } from "./games.js";
import { takeOver } from "./play.js";
import { state, watch } from "./state.js";

const FIGURES = /** @type {const} */ (["mobility", "frontier", "stable", "corners"]);
const HEADS = ["", "Black", "White"];
/** So many moves of a better line are written out. */
const LINE_SHOWN = 8;

const BEST_SHOWN = 3;

const graph = part("graph");

/**
 * Moves that can be tried.
 * @param {string[]} moves
 * @param {number} ply The plies before them.
 * @param {string | null} id
 */
function drawLine(moves, ply, id = null) {
  const text = moves.slice(0, LINE_SHOWN).join(" ") + (moves.length > LINE_SHOWN ? " …" : "");
  return button(text, () => tryMoves(ply, moves), { class: "link", id });
}

/**
 * @param {Side} side
 * @param {Scores["moves"]} moves
 */
function drawBest(side, moves) {
  const rows = moves.flatMap((one) => [element("b", {}, one.text), drawLine(one.line, state.ply)]);
  return [element("h2", {}, `Best for ${capital(side)} now`), ...rows];
}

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
  return [...parts, element("p", {}, "Better: ", drawLine(better, ply, "better"))];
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

/** The plies up to and with the move that loses most, if any loses. */
function worstMove() {
  const losses = review()?.steps.map((step) => step.loss) ?? [];
  const most = Math.max(0, ...losses);
  return most ? losses.indexOf(most) + 1 : null;
}

watch(() => {
  const [now, seen, game, { ply }] = [position(), review(), line(), state];
  if (state.view !== "review") return;
  if (now) redraw(part("figures"), now.figures, () => drawFigures(now.figures));
  const best = scores()?.moves.slice(0, BEST_SHOWN) ?? [];
  redraw(part("best"), [best, ply, now?.over], () =>
    now && !now.over ? drawBest(now.side, best) : [],
  );
  part("course").hidden = !game.moves.length;
  part("worst").setAttribute("aria-disabled", String(!worstMove()));
  part("mistake").setAttribute("aria-disabled", String(!nextMistake()));
  part("take-over").setAttribute("aria-disabled", String(now?.over));

  const progress = find("progress", HTMLProgressElement);
  progress.value = (seen?.steps.length ?? 0) / Math.max(game.moves.length, 1);
  part("review").setAttribute("aria-busy", String(!seen || !isWhole(seen)));
  const step = seen?.steps[ply - 1];
  const waiting = ply ? "Analysing…" : "Step through the game, or try moves on the board.";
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
part("worst").onclick = () => goTo(worstMove() ?? state.ply);
part("take-over").onclick = () => {
  const now = position();
  if (now && !now.over) takeOver(now.side);
};
