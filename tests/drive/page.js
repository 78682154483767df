// Plays the built page in Chromium, and leaves screenshots. Usage: node page.js DIST OUT VIDEO
import assert from "node:assert/strict";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { host, launch, open, press, saves, started } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */

const [dist, out, video] = process.argv.slice(2);
const site = `${out}/site`;
await cp(`${dist}/web`, site, { recursive: true });
const [browser, server] = [await launch(), await host(site)];
/** @type {string[]} */
const complaints = [];

/** @param {string} address @param {import("playwright-core").BrowserContextOptions} [options] */
async function visit(address, options) {
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 720 }, locale: "en", ...options })).newPage();
  page.on("pageerror", (error) => complaints.push(error.message));
  // The software renderer remarks on each screenshot.
  page.on("console", (line) => line.text().includes("GPU stall") || complaints.push(line.text()));
  page.on("request", (request) => /^(blob|data|file):/.test(request.url()) || request.url().startsWith(server.address) || complaints.push(request.url()));
  await page.goto(address);
  return page;
}

/** @param {Page} page @param {string} name */
const shoot = (page, name) => page.screenshot({ path: `${out}/page-${name}.png` });

/**
 * Repeats some moves until they have changed a game's saves.
 * @param {Page} page @param {string} game @param {() => Promise<unknown>} moves
 */
async function play(page, game, moves) {
  const before = await saves(page, game);
  for (let tries = 0; (await saves(page, game)) === before; tries++) {
    assert(tries < 20, `no move in ${game} was saved`);
    await moves();
    await page.waitForTimeout(600);
  }
}

/** Goes to the menu, where a game's key is its number. @param {Page} page @param {number} game */
async function enter(page, game) {
  await page.reload();
  await started(page);
  await press(page, String(game + 1));
  await page.waitForTimeout(800);
  // A new battle is saved once its story is skipped.
  if (game === 2 && !(await saves(page, "tactics.battle"))) await press(page, "Escape");
}

const SLIDE = "ArrowRight ArrowDown ArrowLeft ArrowLeft ArrowUp";
const GAMES = ["island", "slide", "tactics", "builder", "pong"];

for (const [width, height] of [[390, 844], [844, 390]]) {
  const page = await visit(server.address, { viewport: { width, height }, deviceScaleFactor: 2, hasTouch: true, isMobile: true });
  await started(page);
  await shoot(page, `${width}-menu`);
  assert.deepEqual(await page.evaluate("[canvas.width, canvas.height]"), [width * 2, height * 2]);
  // Taps spiral out from the middle, where each game has its board.
  for (const [index, game] of GAMES.entries()) {
    await enter(page, index);
    let taps = 0;
    await play(page, game, async () => {
      const [far, angle] = [20 + 5 * taps, 2.4 * taps++];
      await page.touchscreen.tap(width / 2 + far * Math.cos(angle), height / 2 + far * Math.sin(angle));
      if (game === "tactics") await press(page, "e");
    });
    await shoot(page, `${width}-${game}`);
  }
  assert.deepEqual(await page.evaluate("[scrollX, scrollY, visualViewport.scale]"), [0, 0, 1]);
  await page.close();
}

const page = await visit(server.address);
await started(page);
await shoot(page, "menu");
const MOVES = [
  () => press(page, "ArrowDown ArrowDown ArrowRight Enter ArrowRight"),
  () => press(page, SLIDE),
  () => press(page, "e"),
  () => page.mouse.click(640, 340),
  () => press(page, "ArrowUp"),
];
for (const [index, game] of GAMES.entries()) {
  await enter(page, index);
  await play(page, game, MOVES[index]);
  await shoot(page, game);
}

await enter(page, 1);
await play(page, "slide.recent", () => open(page, video));
const board = { x: 540, y: 260, width: 200, height: 200 };
const frame = await page.screenshot({ clip: board });
await page.waitForTimeout(700);
assert(!frame.equals(await page.screenshot({ clip: board })), "the video stands still");
await shoot(page, "video");

const single = await visit(pathToFileURL(resolve(dist, "gridcade.html")).href);
await started(single);
await press(single, "2");
await single.waitForTimeout(800);
await play(single, "slide", () => press(single, SLIDE));
await single.close();

await writeFile(`${site}/frame.html`, '<link rel="icon" href="icon.png"><iframe src="./" width="640" height="360"></iframe>');
const framed = await visit(`${server.address}frame.html`);
await started(framed.frames()[1]);
await framed.close();

// A new release has new names for its files, and replaces the old one whole.
const release = String((await readFile(`${site}/index.html`, "utf8")).match(/gridcade-(\d+)\.js/)?.[1]);
for (const name of ["index.html", "offline.js"]) await writeFile(`${site}/${name}`, (await readFile(`${site}/${name}`, "utf8")).replaceAll(release, "0next"));
for (const ending of ["js", "wasm"]) {
  await cp(`${site}/gridcade-${release}.${ending}`, `${site}/gridcade-0next.${ending}`);
  await rm(`${site}/gridcade-${release}.${ending}`);
}
for (let reloads = 0; !String(await page.getAttribute("canvas", "data-wasm")).includes("0next"); reloads++) {
  assert(reloads < 5, "the new release never came");
  await enter(page, 3);
}
await page.waitForTimeout(2000);
assert.deepEqual(complaints, []);

server.stop();
const kept = await saves(page, "builder");
await enter(page, 3);
assert.equal(await saves(page, "builder"), kept);
await play(page, "builder", () => press(page, "z"));
await browser.close();

const plain = await launch(["--disable-3d-apis"]);
const refused = await plain.newPage();
await refused.goto(pathToFileURL(resolve(dist, "gridcade.html")).href);
await refused.getByText("needs WebGL").waitFor();
await plain.close();
await rm(site, { recursive: true });
console.log("The page plays.");
