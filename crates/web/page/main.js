// Puts the page together.

import { call, report } from "./api.js";
import "./board.js";
import { capital, part } from "./dom.js";
import { offerGames } from "./next.js";
import { newGame } from "./play.js";
import { takeRecords } from "./records.js";
import "./review.js";
import { watchRuns } from "./runs.js";
import "./sheet.js";
import { change, restore, start, state, watch } from "./state.js";
import "./table.js";
import { offerWeights } from "./weights.js";

const VIEWS = /** @type {const} */ (["play", "review", "runs"]);

for (const view of VIEWS) {
  part(`to-${view}`).onclick = () => {
    const goesOn = view === "play" && state.view !== "play";
    const present = goesOn ? { variation: null, ply: state.game.moves.length } : {};
    change({ view, piece: null, ...present });
  };
}
part("dismiss").onclick = () => change({ notice: "" });

watch(() => {
  for (const view of VIEWS) {
    part(`to-${view}`).setAttribute("aria-pressed", String(view === state.view));
    part(view).hidden = view !== state.view;
  }
  document.body.dataset.view = state.view;
  part("table").hidden = state.view === "runs";
  part("message").textContent = capital(state.notice);
  part("notice").hidden = !state.notice;
  part("offline").hidden = !state.offline;
});

try {
  const setup = await call("setup");
  if (!restore()) await newGame({ ...state.next, rules: setup.rules });
  offerGames(setup);
  offerWeights(
    "analyst",
    setup,
    () => ({ rules: state.game.rules, pick: state.analyst }),
    (analyst) => change({ analyst, notice: "" }),
  );
  takeRecords(setup);
  watchRuns();
} catch (error) {
  report(error);
}
start();
