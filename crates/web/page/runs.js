// Training runs, as they grow.

import { call } from "./api.js";
import { button, element, find, part, picture, redraw, table } from "./dom.js";
import { prepare } from "./next.js";
import { newGame } from "./play.js";
import { change, state, watch } from "./state.js";

/** Milliseconds between looks at the folders. */
const INTERVAL = 2000;
/** The latest generations that are listed, with the best. The opponent's menu has them all. */
const LISTED = 3;
const HEADS = ["generation", "Elo", "games", "time", ""];
const GONE = { state: "gone", summary: "Its folder was moved or removed.", generations: [] };

const axis = find("axis", HTMLSelectElement);

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** @param {Run} run */
function drawRun({ name, rules, model, state: doing, best, summary, generations }) {
  const now = state.offline ? "unknown" : doing;
  const tags = [rules, model, now].flatMap((tag) =>
    tag ? element("span", { class: tag === "learning" ? "tag live" : "tag" }, tag) : [],
  );
  const card = element("article", { class: "card" }, element("h2", {}, name, ...tags));
  card.append(element("p", {}, summary));
  if (!rules || !generations.length) return card;
  const row = (/** @type {Generation} */ { generation, elo, elo_error, games, seconds }) => {
    const play = () => {
      const you = state.next.you === "both" ? "black" : state.next.you;
      prepare({ rules, you, opponent: { run: name, generation } });
      newGame();
    };
    return [
      generation === best ? element("b", {}, `${generation}, the best`) : String(generation),
      `${Math.round(elo)} ± ${Math.round(elo_error)}`,
      games.toLocaleString("en"),
      duration(seconds),
      button("Play", play, { "aria-label": `Play generation ${generation} of ${name}` }),
    ];
  };
  const listed = generations.filter((_, at) => at === best || at >= generations.length - LISTED);
  card.append(element("div", { class: "wide" }, table([HEADS, ...listed.reverse().map(row)])));
  return card;
}

watch(() => {
  const { runs, charts, offline } = state;
  axis.value = state.axis;
  part("no-runs").hidden = runs.length > 0;
  part("curves").hidden = !charts.length;
  redraw(part("charts"), charts, () =>
    charts.flatMap(({ rules, svg }) => [element("h2", {}, rules), picture(svg)]),
  );
  redraw(part("cards"), [runs, offline], () => runs.map(drawRun));
});

/** Looks at the folders, which also shows whether the server is there. */
async function look() {
  const seen = await call("runs", { by: state.axis }).catch(() => null);
  if (!seen) return;
  const gone = state.runs.filter((run) => !seen.runs.some(({ name }) => name === run.name));
  const runs = [...seen.runs, ...gone.map(({ name }) => ({ name, ...GONE }))];
  const [fresh, known] = [
    [runs, seen.charts],
    [state.runs, state.charts],
  ].map((it) => JSON.stringify(it));
  if (fresh !== known) change({ runs, charts: seen.charts });
}

/** Looks now, and from then on whenever the page can be seen. */
export async function watchRuns() {
  if (!document.hidden) await look();
  setTimeout(watchRuns, INTERVAL);
}

axis.onchange = () => {
  change({ axis: axis.value === "games" ? "games" : "time" });
  look();
};
