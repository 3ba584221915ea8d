// The page as people use it. `tests/analysis/browser.rs` runs these.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import {
  GAME,
  OUTFLANK,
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

const SCRIPT = "<script>alert(1)</script><img src=x>";
const PGN = `[Black "${SCRIPT}"]\n[White "=1+1"]\n[Event "<i>Cup</i>"]\n\n${GAME}\n`;

const { run, onPage } = await testStage();

onPage("two people play a whole game with a pass", async (page) => {
  await withFriend(page);
  for (const [index, move] of (GAME.match(/../g) ?? []).entries()) {
    if (index === 57) await says(page, "#status", "White passed. Black to move");
    await target(page, move).click();
  }
  await says(page, "#status", "Black wins by 6");
  assert.deepEqual(await page.locator(".player .chip").allInnerTexts(), ["35", "29"]);
  assert.equal(await page.locator("#board .disc.black").count(), 35);
  assert.equal(await saved(page, "txt"), `${GAME}\n`);
});

onPage("the engine answers a move in every preset", async (page) => {
  const presets = (await page.locator("#games option").allInnerTexts()).slice(0, 15);
  assert.deepEqual([presets[0], presets[14]], ["othello", "miracle-five"]);
  for (const rules of presets.reverse()) {
    await choose(page, rules);
    // White begins in reversi.
    const before = rules === "reversi" ? 1 : 0;
    await plies(page, before);
    await anyMove(page);
    await plies(page, before + 2);
  }
});

onPage("panels slide, and a player may pass at will", async (page) => {
  await withFriend(page);
  await choose(page, "ming-mang");
  await page.click("#pass");
  await says(page, "#status", "Black passed. White to move");
  await analyse(page, "revolution c4 c3 d3 e3 f5 b4 b3 f6 f3");
  await page.locator(".slide").first().click();
  await says(page, "#sheet [aria-current]", /\w\d-\w\d/);
});

onPage("the keyboard plays, takes back and steps, and a reload keeps the game", async (page) => {
  await page.keyboard.type("F5\n");
  await plies(page, 2);
  await page.locator("#board").press("ArrowDown");
  await page.keyboard.press("Enter");
  await plies(page, 4);
  await page.keyboard.type("a1\n");
  await says(page, "#notice", "“a1” is not a legal move here: a disc there would flip nothing");
  await page.locator("#undo").press("Enter");
  await plies(page, 2);
  await page.keyboard.press("ArrowLeft");
  await says(page, "#sheet [aria-current]", "f5");
  await page.reload();
  await plies(page, 2);
  await says(page, "#black-count", /^4$/);
});

onPage("a record is analysed, and other moves are tried", async (page) => {
  await analyse(page, GAME.toUpperCase());
  await says(page, "#about", "Perpendicular opening");
  assert.equal(await page.locator("#graph [data-ply]").count(), 62);
  await page.click('#graph [data-ply="60"]');
  await says(page, '[data-target="g2"]', /^[+-]6$/);

  await page.click("#mistake");
  await says(page, "#verdict", /(mistake|blunder).*loses/);
  const better = (await page.innerText("#better")).slice(0, 2);
  await page.click("#better");
  await says(page, "#sheet .tried[aria-current]", better);
  await says(page, "#verdict", "No move is better");
  await page.click("#return");
  await plies(page, 61);
  assert.equal(await saved(page, "txt"), `${GAME}\n`);
});

onPage("files are dropped, chosen and pasted, and a bad one says why", async (page) => {
  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["f5d6\r\nf5f5\r\nf5f6e6\r\n"], "games.txt"));
    return data;
  });
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await says(page, "#notice", /1 left out as invalid.*line 2/);
  await page.selectOption("#opened", { index: 1 });
  await plies(page, 3);

  const buffer = gzipSync(Buffer.from(`\uFEFF${PGN}`, "utf16le"));
  await page.setInputFiles("#file", { name: "a.pgn.gz", mimeType: "application/gzip", buffer });
  await plies(page, 61);

  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", "f5d6a1");
    dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await says(page, "#notice", "move 3: a1 is not legal");
  await plies(page, 61);
});

onPage("an opened record keeps its game, its players and its result", async (page) => {
  await choose(page, "anti");
  await analyse(page, '[Black "Ada"]\n[Result "0-1"]\n\n1. f5 d6 0-1\n');
  await says(page, "#status", "Recorded as a win for White");
  await page.click("#to-play");
  assert.equal(await page.inputValue("#games"), "othello");
  await page.selectOption("#you", "white");
  assert.match(await saved(page, "pgn"), /\[Black "Ada"\][^]*\[Result "0-1"\]/);
});

onPage("names stay text on the page and in all that is saved", async (page) => {
  await analyse(page, PGN + PGN);
  await says(page, "#about", "<i>Cup</i>");
  assert.deepEqual(await page.locator(".player span").allTextContents(), [SCRIPT, "=1+1"]);
  const listed = await page.locator("#opened option").first().innerText();
  assert.equal(listed, `1. ${SCRIPT} – =1+1 · Black +6 · <i>Cup</i>`);
  assert.equal(await page.locator("main script, main img, main i").count(), 0);
  assert.match(await saved(page, "csv"), /,white,'=1\+1,f4,/);
  for (const format of ["pgn", "ggf", "sgf"]) {
    await analyse(page, await saved(page, format));
    await plies(page, 61);
    assert.deepEqual(await page.locator(".player span").allTextContents(), [SCRIPT, "=1+1"]);
  }
  for (const text of [await saved(page, "svg"), await saved(page, "html")]) {
    await page.goto("about:blank");
    await page.setContent(text);
    assert.equal(await page.locator("script, img, i").count(), 0);
    assert.ok((await page.textContent("body"))?.includes(`${SCRIPT} – =1+1`));
  }
});

onPage("a run's curve grows, and its generations play to the end", async (page) => {
  await page.click("#to-runs");
  await says(page, "#cards", /othello,size=4.*pattern.*not running/);
  assert.equal(await page.locator(".chart .dot").count(), 2);
  const history = join(run, "generations.csv");
  const heads = readFileSync(history, "utf8").split("\n")[0].split(",");
  /** @type {Record<string, number>} */
  const row = { generation: 2, games: 400, elo: 321, elo_error: 45 };
  appendFileSync(history, heads.map((head) => row[head] ?? 0).join(",") + "\n");
  await says(page, "#cards", /best is generation 2, \+321 ± 45.*2, the best/);
  await page.selectOption("#axis", "games");
  await says(page, ".chart .label", "games");
  assert.equal(await page.locator(".chart .dot").count(), 3);

  await page.getByRole("button", { name: "Play generation 1" }).click();
  await says(page, "#white-name", "runs/small, generation 1");
  const over = page.locator("#status", { hasText: /wins|Draw/ });
  for (;;) {
    await target(page).or(over).first().waitFor();
    if (await over.count()) break;
    await target(page).click();
  }
  assert.match(await saved(page, "txt"), /^othello,size=4 b1([a-d][1-4])+\n$/);
});

onPage(
  "every view fits a phone",
  async (page) => {
    await target(page, "f5").tap();
    await plies(page, 2);
    await analyse(page, PGN);
    for (const view of ["play", "review", "runs"]) {
      await page.tap(`#to-${view}`);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340, view);
    }
  },
  { viewport: { width: 340, height: 700 }, hasTouch: true },
);

onPage(
  "a phone on its side shows the whole board",
  async (page) => {
    const box = await page.locator("#board svg").boundingBox();
    assert.ok(box && box.height > 280 && box.y + box.height <= 360, JSON.stringify(box));
  },
  { viewport: { width: 740, height: 360 } },
);

onPage("the rules, an ending and a refusal are explained", async (page) => {
  await withFriend(page);
  await choose(page, "ming-mang");
  await page.click("#help summary");
  await says(page, "#how", /Goal.*empty\sregions.*Moves.*Marks/);
  await page.locator("#board").press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.locator(".target:not(.piece):focus").waitFor();
  await page.click('[data-place="d4"]');
  await says(page, "#notice", "along its row or column");
  await analyse(page, "ming-mang a7-b7 pass pass");
  await says(page, "#reason", /Both players passed.*Black has 1 more/);
  await analyse(page, "miracle-five a1 a9 b1 b9 c1 c9 d1 e9 f1 g9 e1");
  await says(page, "#reason", "6 in a row do not win");
  await analyse(page, "miracle-five a1 a9 b1 b9 c1 c9 d1 e9 e1");
  await page.locator(".five:not(.too-long)").waitFor({ state: "attached" });
});

onPage("a file's list outlasts a reload, and takes WTHOR's names", async (page) => {
  const base = join(run, "..", "base");
  execFileSync(OUTFLANK, ["convert", "-", "--to", "wthor", "--out", `${base}.wtb`], {
    input: `[Black "Ada"]\n[White "Max"]\n[Event "Cup"]\n\n${GAME}\n\n`.repeat(2),
    stdio: "pipe",
  });
  await page.setInputFiles("#file", `${base}.wtb`);
  await says(page, "#black-name", "player 1");
  await page.setInputFiles("#file", [`${base}.jou`, `${base}.trn`]);
  await says(page, "#about", "Cup");
  await page.reload();
  await says(page, "#opened", "2. Ada – Max · Black +6 · Cup");
  await page.locator("#review[aria-busy=false]").waitFor();
  await page.keyboard.press("?");
  await says(page, "#return", /Move \d+ of 60/);
  const losses = await page.locator("#sheet small:last-child").allInnerTexts();
  const most = Math.max(...losses.map((text) => Number(text.slice(1))));
  await says(page, "#verdict", `loses ${most}`);
});
