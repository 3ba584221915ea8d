// The page as people use it. `tests/analysis/browser.rs` runs these.

import assert from "node:assert/strict";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { GAME, analyse, anyMove, choose, plies, says, stage, target } from "./stage.js";

/** @typedef {import("playwright-core").Page} Page */

const SCRIPT = "<script>alert(1)</script><img src=x>";
const PGN = `[Black "${SCRIPT}"]\n[White "=1+1"]\n[Event "<i>Cup</i>"]\n\n${GAME}\n`;

const folder = mkdtempSync(join(tmpdir(), "outflank-"));
const run = join(folder, "runs", "small");
cpSync(new URL("../../../tests/files/run-v1", import.meta.url), run, { recursive: true });
const site = await stage(["runs", "--engine", "default,depth=2,exact=10"], folder);
after(async () => {
  await site.close();
  rmSync(folder, { recursive: true });
});

/**
 * @param {string} name
 * @param {(page: Page) => Promise<void>} steps
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
function onPage(name, steps, options) {
  test(name, async () => {
    const page = await site.open(options);
    await steps(page).finally(() => page.close());
    assert.deepEqual(site.faults.splice(0), []);
  });
}

/**
 * @param {Page} page
 * @param {string} format
 */
async function saved(page, format) {
  await page.getByRole("button", { name: "Save" }).click();
  await page.selectOption("#format", format);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  return readFileSync(await download.path(), "utf8");
}

onPage("two people play a whole game with a pass", async (page) => {
  await page.selectOption("#you", "both");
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
  await page.selectOption("#you", "both");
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
  await says(page, "#notice", "“a1” is not a legal move here");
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
  assert.equal(await page.locator("#opened option").first().innerText(), `1. ${SCRIPT} – =1+1`);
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
  await says(page, "#cards", "othello,size=4");
  assert.equal(await page.locator(".chart .dot").count(), 2);
  const history = join(run, "generations.csv");
  const heads = readFileSync(history, "utf8").split("\n")[0].split(",");
  /** @type {Record<string, number>} */
  const row = { generation: 2, games: 400, elo: 321, elo_error: 45 };
  appendFileSync(history, heads.map((head) => row[head] ?? 0).join(",") + "\n");
  await says(page, "#cards", "321 ± 45");
  assert.equal(await page.locator(".chart .dot").count(), 3);

  await page.getByRole("button", { name: "Play generation 1" }).click();
  await says(page, "#white-name", "Generation 1");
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
