// Takes the README's two pictures: `npm run pictures`. Arguments go to `outflank serve`.

import { writeFileSync } from "node:fs";
import { GAME, analyse, choose, plies, stage, target } from "./stage.js";

const site = await stage(process.argv.slice(2));

/**
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
async function keep(page, name) {
  await page.locator(".best").first().waitFor();
  await page.mouse.move(0, 0);
  const session = await page.context().newCDPSession(page);
  const { data } = await session.send("Page.captureScreenshot", { format: "webp", quality: 85 });
  writeFileSync(new URL(`../../../docs/images/${name}.webp`, import.meta.url), data, "base64");
}

const viewport = { width: 1280, height: 720 };
const review = await site.open({ viewport });
await choose(review, "othello");
await analyse(review, GAME);
await review.locator("#sheet .blunder").last().click();
await review.locator("#verdict .blunder").first().waitFor();
await keep(review, "analyse");

const play = await site.open({ viewport, colorScheme: "dark" });
await choose(play, "nip");
await play.check("#hints");
for (let count = 2; count <= 20; count += 2) {
  await play.locator("#board[aria-busy=false] .scored").first().waitFor();
  const best = play.locator(".best");
  await ((await best.count()) ? best.first() : target(play)).click();
  await plies(play, count);
}
await keep(play, "play");
await site.close();
