// Training runs, as they grow.

import { call } from "./api.js";
import { button, element, part, picture, redraw, table } from "./dom.js";
import { newGame } from "./play.js";
import { change, state, watch } from "./state.js";

/** Milliseconds between looks at the folders. */
const INTERVAL = 2000;
/** The latest generations that are listed. The opponent's menu has them all. */
const LISTED = 5;
const HEADS = ["generation", "Elo", "games", "time", ""];

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** @param {Run} run */
function drawRun({ name, rules, generations, chart, error }) {
  const head = element("h2", {}, name, element("span", { class: "tag" }, rules ?? "unreadable"));
  const card = element("article", { class: "card" }, head);
  if (!rules || !chart || !generations.length) {
    card.append(element("p", { class: "note" }, error ?? "Its first generation is being made."));
    return card;
  }
  const row = (/** @type {Generation} */ { generation, elo, elo_error, games, seconds }) => {
    const play = () => {
      const you = state.you === "both" ? "black" : state.you;
      newGame(rules, { you, opponent: { run: name, generation } });
    };
    return [
      String(generation),
      `${Math.round(elo)} ± ${Math.round(elo_error)}`,
      games.toLocaleString("en"),
      duration(seconds),
      button("Play", play, { "aria-label": `Play generation ${generation}` }),
    ];
  };
  const latest = generations.slice(-LISTED).reverse();
  const listing = element("div", { class: "wide" }, table([HEADS, ...latest.map(row)]));
  card.append(picture(chart), listing);
  return card;
}

watch(() => {
  part("no-runs").hidden = state.runs.length > 0;
  redraw(part("cards"), state.runs, () => state.runs.map(drawRun));
});

/** Looks at the folders now, and from then on whenever the page can be seen. */
export async function watchRuns() {
  // A look that fails is followed by the next; the other calls tell of a server that has gone.
  const runs = document.hidden ? null : await call("runs").catch(() => null);
  if (runs && JSON.stringify(runs) !== JSON.stringify(state.runs)) change({ runs });
  setTimeout(watchRuns, INTERVAL);
}
