// The score sheet.

import { position, review } from "./answers.js";
import { button, element, part, redraw } from "./dom.js";
import { goTo, shared } from "./games.js";
import { state, watch } from "./state.js";

const sheet = part("sheet");

/**
 * @param {Position["turns"][number]} turn
 * @param {number} index
 */
function drawTurn({ number, side, move }, index) {
  const step = review()?.steps[index];
  const isTried = state.variation && index >= shared(state.variation);
  const kinds = [side, step?.grade ?? "", isTried ? "tried" : ""];
  const node = button("", () => goTo(index + 1), { class: kinds.join(" "), tabindex: -1 });
  node.append(
    element("small", {}, String(number ?? "")),
    element("span", { class: `chip ${side}` }),
    element("span", {}, move),
    element("small", {}, step?.loss_text ? `−${step.loss_text}` : ""),
  );
  return node;
}

watch(() => {
  const now = position();
  if (!now) return;
  const { rules, details } = state.game;
  const about = [rules, now.opening && `${now.opening} opening`, details.event ?? details.site];
  part("about").textContent = [...about, details.date].filter(Boolean).join(" · ");
  redraw(part("how"), now.help, () =>
    now.help.map(([head, text]) => element("p", {}, element("b", {}, `${head}. `), text)),
  );

  const shown = [now.turns, review()?.steps, state.variation];
  redraw(sheet, shown, () => now.turns.map(drawTurn));
  const [was, current] = [sheet.querySelector("[aria-current]"), sheet.children[state.ply - 1]];
  if (was === current) return;
  was?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "step");
  // Scrolling it into view would also move the page, and on a phone the board with it.
  sheet.scrollTop = current instanceof HTMLElement ? current.offsetTop - sheet.clientHeight / 2 : 0;
});
