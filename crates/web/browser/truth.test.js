// The page alters no game unasked, and hides nothing that has gone wrong.

import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import {
  GAME,
  analyse,
  anyMove,
  choose,
  plies,
  saved,
  says,
  target,
  testStage,
  withFriend,
} from "./stage.js";

const { run, onPage } = await testStage();

/** White resigns. */
const RESIGNED = '[Black "Ada"]\n[White "Max"]\n[Result "1-0"]\n\n1. f5 d6 2. c3 d3 1-0\n';

onPage("a move tried at the end of a record is a variation", async (page) => {
  await analyse(page, RESIGNED);
  const before = await saved(page, "pgn");
  await target(page, "c4").click();
  await plies(page, 5);
  await says(page, "#return", "Variation");
  assert.equal(await saved(page, "pgn"), before);
  const variation = await saved(page, "pgn", true);
  assert.ok(/c4/i.test(variation) && !/Ada|1-0/.test(variation), variation);
  await page.click("#return");
  await says(page, "#status", "Recorded as a win for Black");
});

onPage("Play goes on with the game, and not with a variation", async (page) => {
  await target(page, "f5").click();
  await plies(page, 2);
  const before = await saved(page, "txt");
  await page.click("#to-review");
  await page.click("#first");
  await target(page, "d3").click();
  await plies(page, 1);
  await page.click("#to-play");
  await plies(page, 2);
  await says(page, "#status", "Black to move");
  assert.equal(await saved(page, "txt"), before);
});

onPage("settings are for the next game once somebody has moved", async (page) => {
  await target(page, "f5").click();
  await plies(page, 2);
  const before = await saved(page, "pgn");
  assert.match(before, /\[Black "You"\]\n\[White "Outflank, level 3"\]/);
  await page.selectOption("#you", "white");
  await page.selectOption("#level", { index: 4 });
  await page.selectOption("#games", "mini");
  await page.locator("#pending").waitFor();
  assert.equal(await saved(page, "pgn"), before);
  await page.click("#new");
  await says(page, "#black-name", "Outflank, level 5");
  await says(page, "#about", "mini");
  await page.reload();
  await page.selectOption("#earlier", { index: 1 });
  await plies(page, 2);
  assert.equal(await saved(page, "pgn"), before);
});

onPage("a move typed into the Game menu is a move", async (page) => {
  await withFriend(page);
  await page.focus("#games");
  await page.keyboard.type("g5\n");
  await says(page, "#notice", "“g5” is not a legal move");
  assert.equal(await page.inputValue("#games"), "othello");
});

onPage("a move from an earlier position keeps the game that was", async (page) => {
  await withFriend(page);
  for (const move of ["f5", "d6", "c3"]) await target(page, move).click();
  await plies(page, 3);
  await page.locator("#sheet button").first().click();
  await says(page, "#return", "Move 1 of 3");
  await target(page, "f6").click();
  await plies(page, 2);
  await page.selectOption("#earlier", { index: 1 });
  assert.equal(await saved(page, "txt"), "f5d6c3\n");
  await page.selectOption("#earlier", { index: 1 });
  assert.equal(await saved(page, "txt"), "f5f6\n");
});

onPage("a record is kept when it is taken over, and so is the game made of it", async (page) => {
  await analyse(page, RESIGNED);
  const before = await saved(page, "pgn");
  await page.click("#first");
  await plies(page, 4);
  await page.click("#take-over");
  await page.selectOption("#level", { index: 4 });
  await page.locator("#pending").waitFor();
  await page.selectOption("#earlier", { index: 1 });
  assert.equal(await saved(page, "pgn"), before);
});

onPage("a double click passes once", async (page) => {
  await withFriend(page);
  await choose(page, "ming-mang");
  await page.dblclick("#pass", { delay: 150 });
  await says(page, "#status", "Black passed. White to move");
  assert.equal(await saved(page, "txt"), "ming-mang pass\n");
});

onPage(
  "a generation plays with its weights, under its run's name, while the run is there",
  async (page) => {
    await page.selectOption("#level", { index: 0 });
    await says(page, "#white-name", "level 1");
    await page.click("#to-runs");
    await page.getByRole("button", { name: "Play generation 1" }).click();
    await says(page, "#white-name", "runs/small, generation 1, level 3");
    assert.equal(await page.locator("#level option:disabled").count(), 2);

    const away = join(run, "..", "..", "away");
    renameSync(run, away);
    await anyMove(page);
    await says(page, "#notice", "runs/small is no longer there");
    await says(page, "#status", "White cannot answer");
    await page.click("#to-runs");
    await says(page, "#cards", /gone.*moved or removed/);
    renameSync(away, run);
    await says(page, "#cards", "not running");
  },
);

onPage("a pasted position has best moves, in the panel and in what is saved", async (page) => {
  await analyse(page, `${"-".repeat(27)}OX------XXX${"-".repeat(26)} O`);
  await says(page, "#best", /Best for White now.*d6/);
  assert.equal(await page.locator("#best button").count(), 3);
  assert.match(await saved(page, "html"), /Best for White now/);
  assert.match(await saved(page, "csv"), /\n1,,white,White,,(d6|f6),/);
  await page.locator("#best button").first().click();
  await page.click("#return");
  await plies(page, 0);
});

onPage("a recorded result is shown beside the board's", async (page) => {
  await analyse(page, `[Black "Ada"]\n[Result "0-1"]\n\n${GAME} 0-1\n`);
  await says(page, "#status", "Recorded as a win for White. On the board: Black wins by 6");
  await analyse(page, `[Black "Ada"]\n[Result "40-24"]\n\n${GAME}\n`);
  await says(page, "#status", "Recorded as a win for Black by 16. On the board: Black wins by 6");
});

onPage("a server that has gone is not taken for one that thinks", async (page) => {
  await page.route("**/api/{reply,runs}", (route) => route.abort());
  await target(page, "f5").click();
  await page.locator("#offline").waitFor();
  await says(page, "#status", "White cannot answer");
  await page.unrouteAll();
  await plies(page, 2);
  assert.ok(await page.isHidden("#offline"));
});
