// The board: its discs, and the moves that can be made on it.

import { isEngine, position, scores } from "./answers.js";
import { part, picture, redraw, shape } from "./dom.js";
import { isPresent } from "./games.js";
import { move, refuse } from "./play.js";
import { change, state, watch } from "./state.js";

const RADIUS = 18;
/** With more moves than this, plates under their scores would hide the board. */
const MOST_PLATES = 24;

const frame = part("board");
const [discLayer, cellLayer, moveLayer] = [shape("g"), shape("g"), shape("g")];
/** The colours that were drawn last, by cell. @type {Map<string, Side>} */
let before = new Map();

/** @param {Point} at */
const placed = (at) => `translate(${at.x} ${at.y})`;

/** @param {Disc} disc */
function drawDisc({ cell, at, color, marked }) {
  const was = before.get(cell);
  const motion = was === color || !before.size ? "" : was ? "flipped" : "new";
  const face = shape("circle", { r: RADIUS, class: `face ${motion}` });
  const shadow = shape("circle", { r: RADIUS, cy: 2, class: "shadow" });
  const mark = marked ? [shape("circle", { r: 13, class: "mark" })] : [];
  const attributes = { transform: placed(at), class: `disc ${color}`, "data-cell": cell };
  return shape("g", attributes, shadow, face, ...mark);
}

/** @param {Course} last */
function drawLast({ at, from, piece }) {
  const dot = (/** @type {Point} */ { x, y }, /** @type {string} */ kind) =>
    shape("circle", { cx: x, cy: y, r: 4, class: kind });
  if (!from) return [dot(at, "last")];
  return piece ? [dot(from, "left"), dot(at, "last")] : [dot(from, "left")];
}

/** @param {Position} now */
function drawRow({ row, over }) {
  const points = row.map(({ x, y }) => `${x},${y}`).join(" ");
  return row.length ? [shape("polyline", { points, class: over ? "five" : "five too-long" })] : [];
}

/**
 * A cell under the targets, which says why it is none.
 * @param {Position["cells"][number]} place
 */
function drawCell({ cell, at }) {
  const node = shape("circle", { r: 21, cx: at.x, cy: at.y, class: "reach", "data-place": cell });
  node.onclick = ({ detail }) => {
    const now = position();
    if (!now || isEngine(now.side) || detail > 1) return;
    const isOwn = now.discs.some((disc) => disc.cell === cell && disc.color === now.side);
    if (state.piece) refuse(`${state.piece}-${cell}`);
    else if (isOwn && now.targets.some(({ piece }) => piece)) {
      change({ notice: `the piece on ${cell} has nowhere to go` });
    } else refuse(cell);
  };
  return node;
}

/**
 * Something to press.
 * @param {Point} at
 * @param {string} name
 * @param {Course[]} courses The moves that it leads to, of which it shows the best score.
 * @param {string} kind
 * @param {() => void} action
 */
function drawTarget(at, name, courses, kind, action) {
  const all = scores()?.moves ?? [];
  const scored = all.find((one) => courses.some((course) => course.move === one.move));
  const isBest = scored?.score === all[0]?.score && all[0]?.score !== all.at(-1)?.score;
  const worth = !scored ? "" : isBest ? "scored best" : "scored";
  const node = shape("g", {
    transform: placed(at),
    class: `target ${kind} ${worth}`,
    role: "button",
    tabindex: -1,
    "aria-label": scored ? `${name}, ${scored.text}` : name,
    "data-target": name,
  });
  node.append(shape("circle", { r: 21, class: "reach" }));
  const hasPlate = scored && (isBest || state.piece || all.length <= MOST_PLATES);
  if (kind === "slide") node.append(drawArrow(courses[0]));
  else if (kind.includes("piece")) node.append(shape("circle", { r: RADIUS + 1, class: "ring" }));
  else if (hasPlate) node.append(shape("rect", { x: -20, y: -10, width: 40, height: 20, rx: 10 }));
  else if (!scored) node.append(shape("circle", { r: 5.5, class: "dot" }));
  if (scored) node.append(shape("text", { dy: ".35em" }, scored.text));
  node.onclick = action;
  return node;
}

/** @param {Course} slide */
function drawArrow({ at, from }) {
  const angle = from ? (Math.atan2(at.y - from.y, at.x - from.x) * 180) / Math.PI : 0;
  return shape("path", { d: "M-16-19H7L21 0 7 19H-16Z", transform: `rotate(${angle})` });
}

/** @param {Position} now */
function drawTargets({ targets, side }) {
  if (isEngine(side)) return [];
  const open = targets.filter((course) => course.piece === state.piece);
  const pieces = new Map(targets.map(({ piece, from }) => [piece, from]));
  const drawn = open.map((course) => {
    const kind = course.from && !course.piece ? "slide" : side;
    return drawTarget(course.at, course.move, [course], kind, () => move(course.move));
  });
  for (const [piece, from] of pieces) {
    if (!piece || !from) continue;
    const isHeld = piece === state.piece;
    const own = state.piece ? [] : targets.filter((course) => course.piece === piece);
    const pickUp = () => change({ piece: isHeld ? null : piece });
    drawn.push(drawTarget(from, piece, own, `${side} piece ${isHeld ? "held" : ""}`, pickUp));
  }
  return drawn;
}

const targetNodes = () => /** @type {SVGElement[]} */ ([...moveLayer.children]);

watch(() => {
  const now = position();
  frame.setAttribute("aria-busy", String(!now));
  if (!now) return;
  frame.classList.toggle("away", !isPresent());
  const focused = targetNodes().find((node) => node === document.activeElement);
  redraw(frame, now.board, () => {
    const svg = picture(now.board);
    svg.setAttribute("role", "group");
    // A title would pop up over the game.
    svg.querySelector("title")?.remove();
    cellLayer.replaceChildren(...now.cells.map(drawCell));
    svg.append(discLayer, cellLayer, moveLayer);
    return [svg];
  });
  redraw(discLayer, [now.discs, now.last, now.row], () => {
    const discs = now.discs.map(drawDisc);
    before = new Map(now.discs.map(({ cell, color }) => [cell, color]));
    return [...discs, ...drawRow(now), ...(now.last ? drawLast(now.last) : [])];
  });
  const shown = [now.targets, now.side, isEngine(now.side), state.piece, scores()];
  redraw(moveLayer, shown, () => drawTargets(now));
  if (focused && !focused.isConnected) {
    const same = targetNodes().find((node) => node.dataset.target === focused.dataset.target);
    (same ?? frame).focus({ preventScroll: true });
  }
});

frame.addEventListener("keydown", (event) => {
  const choices = () => targetNodes().filter((node) => !(state.piece && node.matches(".piece")));
  const [nodes, held] = [choices(), state.piece];
  const at = nodes.findIndex((node) => node === document.activeElement);
  if (event.key === "ArrowDown") nodes[(at + 1) % nodes.length]?.focus();
  else if (event.key === "ArrowUp") nodes.at(Math.max(at, 0) - 1)?.focus();
  else if (event.key === "Enter" || event.key === " ") nodes[at]?.dispatchEvent(new Event("click"));
  else if (event.key === "Escape") change({ piece: null });
  else return;
  if (state.piece && !held) choices()[0]?.focus();
  if (event.key === "Escape")
    choices()
      .find((node) => node.dataset.target === held)
      ?.focus();
  event.preventDefault();
});
