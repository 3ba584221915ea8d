// A server and a browser for the tests and the pictures.
// OUTFLANK names the program, and CHROMIUM the browser if that is not Debian's.

import { spawn } from "node:child_process";
import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const OUTFLANK = process.env.OUTFLANK ?? "outflank";

/** Black wins it 35 to 29, and White passes before the last three moves. */
export const GAME =
  "e6f4c3d6f3f2g4d3e3f5e2e1g6g5f6c4c5b4d2e7c7c6d1c1f1g1b5h5h3h6g3b3f7f8d7a6e8b6h4h2a4c2b2a5a3b8" +
  "c8d8a7b7g8h8a8a1b1a2h1h7g7g2";

/**
 * @param {string[]} args Those of `outflank serve`.
 * @param {string} cwd
 */
export async function stage(args, cwd = ".") {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  });
  const server = spawn(OUTFLANK, ["serve", "--port", "0", ...args], {
    cwd,
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.on("exit", () => server.kill());
  const ended = once(server, "exit").then(() => Promise.reject(new Error("the server has ended")));
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  /** What the pages threw, or did against their policy. @type {string[]} */
  const faults = [];
  return {
    faults,
    /** @param {import("playwright-core").BrowserContextOptions} options */
    async open(options = {}) {
      const page = await browser.newPage({ reducedMotion: "reduce", ...options });
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) faults.push(message.text());
      });
      await page.goto(address);
      await target(page).waitFor();
      return page;
    },
    async close() {
      await browser.close();
      server.kill();
    },
  };
}

/** A stage with one stored run, `runs/small`, which lasts until the tests of a file are over. */
export async function testStage() {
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
  return { run, onPage };
}

/**
 * @param {Page} page
 * @param {string} format
 * @param {boolean} variation
 */
export async function saved(page, format, variation = false) {
  await page.getByRole("button", { name: "Save" }).click();
  await page.selectOption("#format", format);
  if (variation) await page.check("#tried");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  return readFileSync(await download.path(), "utf8");
}

/**
 * What can be pressed on the board now: the named move or piece, or else the first.
 * @param {Page} page
 * @param {string} [name]
 */
export function target(page, name) {
  return page.locator(`#board[aria-busy=false] [data-target${name ? `="${name}"` : ""}]`).first();
}

/**
 * Waits until an element has this text.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export const says = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();

/**
 * Waits until the game has so many plies, and is drawn.
 * @param {Page} page
 * @param {number} count
 */
export function plies(page, count) {
  return page.waitForFunction(
    (count) =>
      document.querySelector("#board[aria-busy=false]") &&
      document.querySelectorAll("#sheet button").length === count,
    count,
  );
}

/**
 * Begins a game of one of the menu's rules.
 * @param {Page} page
 * @param {string} rules
 */
export async function choose(page, rules) {
  await page.selectOption("#games", rules);
  if (await page.isVisible("#pending")) await page.click("#new");
  await says(page, "#about", new RegExp(`^${rules}$`));
}

/**
 * Lets two people play a game in which nobody has moved yet.
 * @param {Page} page
 */
export async function withFriend(page) {
  await page.selectOption("#you", "both");
  await says(page, "#black-name", /^Black$/);
}

/**
 * Makes some legal move with the mouse, picking up a piece if it must.
 * @param {Page} page
 */
export async function anyMove(page) {
  await target(page).click();
  if (await page.locator(".held").count()) await target(page).click();
}

/**
 * Opens a record as text, and waits for its analysis.
 * @param {Page} page
 * @param {string} text
 */
export async function analyse(page, text) {
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await page.fill("#record", text);
  await page.click("#open");
  await page.locator("#opener").waitFor({ state: "hidden" });
  await page.locator("#review[aria-busy=false]").waitFor();
}
