// Puts the page together.

import { call, report } from "./api.js";
import "./board.js";
import { capital, part } from "./dom.js";
import { newGame, offerGames } from "./play.js";
import { takeRecords } from "./records.js";
import "./review.js";
import { watchRuns } from "./runs.js";
import "./sheet.js";
import { change, restore, start, state, watch } from "./state.js";
import "./table.js";
import { offerWeights } from "./weights.js";

const VIEWS = /** @type {const} */ (["play", "review", "runs"]);

for (const view of VIEWS) part(`to-${view}`).onclick = () => change({ view, piece: null });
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
});

try {
  const setup = await call("setup");
  offerGames(setup);
  offerWeights("opponent", setup);
  offerWeights("analyst", setup);
  takeRecords(setup);
  if (!restore()) await newGame(setup.rules);
  watchRuns();
} catch (error) {
  report(error);
}
start();
