// Measures each speed goal and prints a table. `run.sh` starts it. Usage: table.mjs TARGET [PART...]
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync, gzipSync } from "node:zlib";
import { host, launch, press, started } from "../tests/drive/browser.js";

const [target, ...wanted] = process.argv.slice(2);
const [work, data, game] = [`${target}/bench`, process.env.GRIDCADE_DATA, `${target}/release/gridcade`];
const peers = `${work}/peers/target/release`;
const SHEET = `${data}/tiled/tiled-examples/isometric_grass_and_water.png`;
const env = { ...process.env, XDG_DATA_HOME: `${work}/home`, QT_QPA_PLATFORM: "offscreen" };

const below = (/** @type {number} */ limit) => Math.floor(Math.random() * limit);
const sum = (/** @type {number[]} */ values) => values.reduce((a, b) => a + b, 0);
const median = (/** @type {number[]} */ values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const lines = (/** @type {string} */ text) => text.trim().split("\n").map((line) => line.split("\t"));
const text = (/** @type {string} */ path) => readFileSync(path, "utf8");
const xdotool = (/** @type {string} */ words) => execFileSync("xdotool", words.split(" "), { encoding: "utf8" }).trim();
const round = (/** @type {number} */ value) => (value < 100 ? Number(value.toPrecision(3)) : Math.round(value));

/**
 * Prints a row. A goal is a ceiling, unless `more` is better. A peer's figure in an array is a stated one.
 * @param {string} name @param {number} ours
 * @param {{ goal?: number, peer?: number | [number], by?: string, more?: boolean }} [against]
 */
function row(name, ours, { goal, peer, by, more } = {}) {
  const theirs = Array.isArray(peer) ? peer[0] : peer;
  const met = goal === undefined ? "" : `${round(goal)} ${(more ? ours >= goal : ours <= goal) ? "met" : "**missed**"}`;
  const versus = theirs === undefined ? " | " : `${round(theirs)} ${by}${Array.isArray(peer) ? " (stated)" : ""} | ${round(ours / theirs)}`;
  console.log(`| ${name} | ${round(ours)} | ${met} | ${versus} |`);
}

/** Runs a program to its end, and times each line that it prints. @param {string[]} command */
async function run(...command) {
  let last = performance.now();
  const child = spawn("/usr/bin/time", ["-o", `${work}/time`, "-f", "%e\t%M", ...command], { env, stdio: ["ignore", "pipe", "ignore"] });
  const [closed, printed] = [once(child, "close"), /** @type {{ fields: string[], seconds: number }[]} */ ([])];
  for await (const line of createInterface(child.stdout)) printed.push({ fields: line.split("\t"), seconds: -(last - (last = performance.now())) / 1000 });
  assert.equal((await closed)[0], 0, command.join(" "));
  const [seconds, kilobytes] = lines(text(`${work}/time`))[0].map(Number);
  const solutions = printed.filter(({ fields }) => fields[1] === "solved").map(({ fields }) => fields[2]);
  return { seconds, megabytes: kilobytes / 1024, printed, solutions, worst: Math.max(...printed.map((line) => line.seconds)) };
}

/** Starts a program, and waits until the screen shows five colours. @param {string[]} command @param {object} [more] */
async function start([program, ...words], more) {
  const colours = () => new Set(new Uint32Array(new Uint8Array(readFileSync(`${work}/Xvfb_screen0`).subarray(-2e6, -1.6e6)).buffer).filter((_, at) => at % 31 === 0)).size;
  while (colours() >= 5) await sleep(5);
  const [began, child] = [performance.now(), spawn(program, words, { env: { ...env, ...more }, stdio: "ignore" })];
  while (colours() < 5) await sleep(2);
  const milliseconds = performance.now() - began;
  if (program === game) xdotool("search --onlyvisible --name ^Gridcade$ windowfocus");
  return {
    milliseconds,
    megabytes: () => Number(text(`/proc/${child.pid}/status`).match(/VmHWM:\s*(\d+)/)?.[1]) / 1024,
    /** Milliseconds of CPU so far. @param {string[]} [threads] */
    cpu: (threads = readdirSync(`/proc/${child.pid}/task`)) => sum(threads.map((id) => parseInt(text(`/proc/${child.pid}/task/${id}/schedstat`)) / 1e6)),
    main: [String(child.pid)],
    stop: () => (child.kill("SIGKILL"), once(child, "close")),
  };
}

const forget = () => rmSync(env.XDG_DATA_HOME, { recursive: true, force: true });

/** An isometric map of random tiles from one of Tiled's example sheets. @param {number} side */
function writeMap(side) {
  const tiles = deflateSync(Uint32Array.from({ length: side * side }, () => 1 + below(24))).toString("base64");
  const [size, cell] = [{ width: side, height: side }, { tilewidth: 64, tileheight: 32 }];
  const sheet = { image: SHEET, imagewidth: 256, imageheight: 384 };
  const tilesets = [{ firstgid: 1, name: "grass", tilewidth: 64, tileheight: 64, tilecount: 24, columns: 4, ...sheet }];
  const layers = [{ type: "tilelayer", name: "Ground", visible: true, opacity: 1, ...size, encoding: "base64", compression: "zlib", data: tiles }];
  writeFileSync(`${work}/${side}.tmj`, JSON.stringify({ type: "map", orientation: "isometric", ...size, ...cell, tilesets, layers }));
}

/** Uniformly random solvable boards, with the gap last. @param {number} side @param {number} count */
function writeBoards(side, count) {
  const board = () => {
    const tiles = Array.from({ length: side * side - 1 }, (_, index) => [Math.random(), index + 1]).sort((a, b) => a[0] - b[0]).map((pair) => pair[1]);
    const inversions = sum(tiles.map((tile, at) => tiles.slice(at).filter((later) => later < tile).length));
    return [...(inversions % 2 ? [tiles[1], tiles[0], ...tiles.slice(2)] : tiles), 0].join(" ");
  };
  writeFileSync(`${work}/boards.txt`, Array.from({ length: count }, board).join("\n"));
  return `${work}/boards.txt`;
}

[256, 324, 1024].forEach(writeMap);
const room = (/** @type {number} */ gap) => `${"#".repeat(gap + 5)}\n#${" ".repeat(gap + 3)}#\n#@$${" ".repeat(gap)}.#\n${"#".repeat(gap + 5)}\n`;
writeFileSync(`${work}/room.xsb`, room(3));
for (const count of [1000, 10000]) writeFileSync(`${work}/${count}.xsb`, Array.from({ length: count }, () => room(below(20))).join("\n"));

/** @type {Record<string, () => Promise<void>>} */
const PARTS = {
  async size() {
    const files = readdirSync("dist/web");
    row("Web download, gzipped, KB", sum(files.map((name) => gzipSync(readFileSync(`dist/web/${name}`), { level: 9 }).length)) / 1e3, { goal: 500, peer: [1060], by: "empty Defold game" });
    row("Linux executable, MB", statSync(game).size / 1e6, { goal: 4, peer: [11], by: "Tatham's puzzles" });
    for (const [name, goal] of /** @type {const} */ ([["gridcade.exe", 4], ["gridcade.apk", 2]])) {
      if (existsSync(`dist/${name}`)) row(`${name}, MB`, statSync(`dist/${name}`).size / 1e6, { goal });
    }
  },

  async window() {
    const launches = /** @type {number[][][]} */ ([[], []]);
    for (let count = 0; count < 16; count++) {
      for (const [index, program] of [game, `${peers}/empty`].entries()) {
        const window = await start([program]);
        await sleep(1000);
        if (count > 0) launches[index].push([window.milliseconds, window.megabytes()]);
        await window.stop();
      }
    }
    const [ours, empty] = launches.map((runs) => [0, 1].map((part) => median(runs.map((figures) => figures[part]))));
    row("Launch to first picture, ms", ours[0], { goal: empty[0] * 1.2, peer: empty[0], by: "empty macroquad" });
    row("Memory at the menu, MiB", ours[1], { goal: empty[1] + 30, peer: empty[1], by: "empty macroquad" });
    const window = await start([game, "island"]);
    await sleep(12_000);
    const before = window.cpu();
    await sleep(4000);
    row("CPU on a still screen, %", (window.cpu() - before) / 40, { goal: 1 });
    await window.stop();
  },

  // Mesa's overlay counts the frames while the pointer moves over the map.
  async frames() {
    forget();
    const counting = { GALLIUM_HUD: "fps", GALLIUM_HUD_VISIBLE: "false", GALLIUM_HUD_PERIOD: "0.25", GALLIUM_HUD_DUMP_DIR: work };
    /** Milliseconds a frame on the main thread and on all, and frames a second. @param {Awaited<ReturnType<typeof start>>} window */
    const measure = (window) => {
      const [began, main, all, seen] = [performance.now(), window.cpu(window.main), window.cpu(), lines(text(`${work}/fps`)).length];
      xdotool(Array.from({ length: 100 }, () => `mousemove ${400 + below(400)} ${200 + below(300)} sleep 0.02`).join(" "));
      const rates = lines(text(`${work}/fps`)).slice(seen).map(Number);
      const frames = ((sum(rates) / rates.length) * (performance.now() - began)) / 1000;
      return [(window.cpu(window.main) - main) / frames, (window.cpu() - all) / frames, median(rates)];
    };
    const measurePeer = async (/** @type {string[]} */ ...command) => {
      const [theirs] = await Promise.all([start(command, counting), sleep(2000)]);
      const figures = measure(theirs);
      await theirs.stop();
      return figures;
    };
    const [peer, empty] = [await measurePeer(`${peers}/tiles`, SHEET), await measurePeer(`${peers}/empty`)];
    const window = await start([game, `${work}/1024.tmj`], counting);
    const figures = ["--repeat 16 5", ...Array(6).fill("--repeat 2 4")].map((zoom) => {
      xdotool(`mousemove 640 330 click --delay 30 ${zoom} sleep 2`);
      return measure(window);
    });
    await window.stop();
    const [main, all, rate] = [0, 1, 2].map((part) => figures.map((figure) => figure[part]));
    row("1024² isometric frame, worst of 7 zooms, main thread, ms", Math.max(...main), { goal: 0.5, peer: peer[0], by: "macroquad, visible tiles" });
    row("The same, against a window with no map", Math.max(...main), { peer: empty[0], by: "empty macroquad" });
    row("The same with software rasterising, ms of CPU", Math.max(...all), { goal: 16, peer: peer[1], by: "macroquad, visible tiles" });
    row("The same, frames a second", Math.min(...rate), { goal: 58, more: true });
  },

  async video() {
    const [short, long] = [`${work}/short.mp4`, `${work}/long.mp4`];
    await run("ffmpeg", "-y", "-f", "lavfi", "-i", "testsrc2=size=1920x1080:rate=30:duration=6", "-pix_fmt", "yuv420p", short);
    await run("ffmpeg", "-y", "-stream_loop", "299", "-i", short, "-c", "copy", long);
    await run("sync", long);
    for (const [name, clip] of [["6 seconds", short], ["30 minutes", long]]) {
      forget();
      const [began, window] = [performance.now(), await start([game, clip])];
      while (!existsSync(`${env.XDG_DATA_HOME}/gridcade/slide.picture`)) await sleep(2);
      row(`1080p30 H.264 of ${name}, launch to its picture, ms`, performance.now() - began, { goal: 500 });
      await sleep(8000);
      row("The same, memory, MiB", window.megabytes(), { goal: 300 });
      await window.stop();
    }
    rmSync(long);
    row("1080p30 H.264, frames decoded a second", Number((await run(`${target}/release/examples/playback`, short)).printed[0].fields[0]), { goal: 30, more: true });
  },

  async tiled() {
    const [ours, peer] = [await run(game, "convert", `${work}/256.tmj`, `${work}/ours.png`), await run("tmxrasterizer", `${work}/256.tmj`, `${work}/theirs.png`)];
    row("256² isometric map to PNG, s", ours.seconds, { goal: peer.seconds / 4, peer: peer.seconds, by: "tmxrasterizer" });
    row("The same, MiB", ours.megabytes, { goal: 200, peer: peer.megabytes, by: "tmxrasterizer" });
    const maps = readdirSync(`${data}/tiled`, { recursive: true, encoding: "utf8" }).filter((name) => /\.tm[xj]$/.test(name));
    const read = maps.filter((name) => spawnSync(game, ["convert", `${data}/tiled/${name}`, `${work}/read.tmj`]).status === 0);
    row("Public Tiled maps read", read.length, { goal: maps.length, more: true });
  },

  async inside() {
    const costs = Array.from({ length: 1024 }, () => "1111111220"[below(10)]).join("");
    const { printed } = await run(`${target}/release/examples/inside`, work, String(below(1e9)), costs);
    const ours = Object.fromEntries(printed.map(({ fields: [name, ...figures] }) => [name, figures.map(Number)]));
    const [peer, cells] = (await run(`${peers}/reach`, costs)).printed[0].fields.map(Number);
    assert.equal(ours.range[1], cells);
    row("Move range, move 8, µs", ours.range[0], { goal: peer / 2, peer, by: "pathfinding" });
    row("Opponent's worst turn, 20 units on 32×32, ms", ours.turn[0], { goal: 100 });
    row("A built-in level's hint, worst, ms", ours.hint[0], { goal: 200 });
    row("Making a day's three, worst of 10, ms", ours.daily[0], { goal: 1000 });
    for (const name of ["Island", "Slide", "Tactics", "Builder", "Pong"]) row(`${name}'s worst update, ms`, ours[`update ${name}`][0], { goal: 16 });
    row("Worst stroke and its save on a 1024² map, ms", ours.stroke[0], { goal: 16 });
    for (const [name, small, large] of [["Opening 10,000 levels", "open 1000.xsb", "open 10000.xsb"], ["Opening a 1024² map", "open 324.tmj", "open 1024.tmj"], ["A move and its save after 10,000 moves", "move 1000", "move 10000"]]) {
      row(`${name}, ms`, ours[large][0], { peer: ours[small][0], by: "at a tenth of the size" });
    }
  },

  async slide() {
    const korf = `${data}/sliding/korf100.txt`;
    const [ours, peer] = [await run(game, "solve", "slide", korf), await run(`${peers}/fifteen`, korf)];
    assert.equal(ours.solutions.join("").length, 5305);
    row("Korf's 100, shortest, with tables, s", ours.seconds, { goal: peer.seconds / 2, peer: peer.seconds, by: "slidy" });
    row("The same, worst board, s", ours.worst, { goal: 0.5, peer: peer.worst, by: "slidy" });
    row("The same, MiB", ours.megabytes, { goal: 64, peer: peer.megabytes, by: "slidy" });
    for (const [side, count, moves, seconds, tatham] of [[5, 50, 119, 0.1, 239], [10, 10, 1139, 1, 2278]]) {
      const solved = await run(game, "solve", "slide", writeBoards(side, count));
      assert.equal(solved.solutions.length, count);
      row(`Random ${side}×${side}, mean moves`, solved.solutions.join("").length / count, { goal: moves, peer: [tatham], by: "Tatham's hint" });
      row("The same, s a board", solved.seconds / count, { goal: seconds });
    }
  },

  async sokoban() {
    const solve = (/** @type {string} */ name) => run(game, "solve", "island", `${data}/sokoban/collections/${name}`, "--seconds", "1");
    const [microban, classic] = [await solve("Microban.txt"), await solve("XSokoban_90.xsb")];
    const fewest = lines(text(`${data}/sokoban/solutions/Microban.push-optimal.tsv`));
    const pushes = fewest.map(([level]) => microban.printed[Number(level) - 1].fields[2].replace(/[a-z]/g, "").length);
    row("Microban, levels solved at 1 s each", microban.solutions.length, { goal: 155, more: true, peer: [155], by: "YASS" });
    row("The same, s in all", microban.seconds, { goal: 0.6, peer: [1.25], by: "YASS" });
    row("The same, % over the fewest pushes", (sum(pushes) / sum(fewest.map((fields) => Number(fields[2]))) - 1) * 100, { goal: 5, peer: [5], by: "YASS" });
    row("XSokoban, levels solved at 1 s each", classic.solutions.length, { goal: 78, more: true, peer: [65], by: "Festival" });
    row("The same, MiB", classic.megabytes, { goal: 256 });
    for (const name of ["SokEvo", "Zone_26", "YASGen"]) {
      const { solutions, printed } = await solve(`${name}.sok`);
      row(`${name}, to which nothing was fitted, solved of ${printed.length}`, solutions.length);
    }
  },

  async browser() {
    const [browser, server] = [await launch(), await host("dist/web")];
    const page = await browser.newPage();
    await page.addInitScript(`{
      const ask = requestAnimationFrame;
      window.frameTimes = [];
      window.requestAnimationFrame = (draw) => ask((now) => { const began = performance.now(); draw(now); frameTimes.push(performance.now() - began); });
    }`);
    await page.goto(server.address);
    await page.waitForFunction("frameTimes.length > 0");
    row("Chromium, address to first frame, ms", await page.evaluate("performance.now()"));
    for (const [index, name] of ["Island", "Slide", "Tactics", "Builder", "Pong"].entries()) {
      await page.reload();
      await started(page);
      await press(page, name === "Tactics" ? "3 Escape" : String(index + 1));
      await page.evaluate("frameTimes.length = 0");
      for (let count = 0; count < 4; count++) await press(page, `ArrowDown ArrowRight ArrowUp ArrowLeft ${name === "Tactics" ? "e" : "h"}`);
      row(`Chromium, ${name}'s worst frame, ms`, await page.evaluate("Math.max(...frameTimes)"), { goal: 16 });
    }
    const bytes = readFileSync(`${target}/wasm32-unknown-unknown/web/examples/solvers.wasm`).toString("base64");
    const seconds = await page.evaluate(`(async () => {
      const imports = { env: new Proxy({}, { get: () => () => 0 }) };
      const { instance } = await WebAssembly.instantiateStreaming(fetch("data:application/wasm;base64,${bytes}"), imports);
      const began = performance.now();
      instance.exports.main();
      return (performance.now() - began) / 1000;
    })()`);
    await browser.close();
    server.stop();
    const native = (await run(`${target}/release/examples/solvers`)).seconds;
    row("Chromium, the solvers' fixed work, s", Number(seconds), { goal: native * 2, peer: native, by: "native" });
  },

  // The test plays at six sizes of screen, for the given minutes at each.
  async soak() {
    const test = ["cargo", "test", "--test", "games"];
    await run(...test, "--no-run");
    const play = (/** @type {number} */ minutes) => run("env", `GRIDCADE_SOAK=${minutes}`, ...test, "random_input");
    const [short, long] = [await play(6), await play(60)];
    row("Memory in six hours of random input, MiB", long.megabytes, { peer: short.megabytes, by: "at a tenth of the time" });
  },

  // Each launch walks the hero to and fro, and is killed about when the last move is being saved.
  async kills() {
    forget();
    const saves = `${env.XDG_DATA_HOME}/gridcade`;
    let [damaged, moves, cut] = [0, 0, 0];
    for (let count = 0; count < 200; count++) {
      const [window, made] = [await start([game, `${work}/room.xsb`]), 3 + below(4)];
      const keys = Array.from({ length: made }, (_, index) => ["Up", "Down"][(moves + index) % 2]);
      xdotool(`sleep 0.3 ${keys.map((key) => `key --delay 0 ${key}`).join(" sleep 0.06 ")}`);
      await sleep(below(25));
      await window.stop();
      const names = readdirSync(saves).filter((name) => /^(island|aside)\./.test(name) && !name.includes(".text."));
      const now = Math.max(0, ...names.map((name) => JSON.parse(text(`${saves}/${name}`).replace(/^.*\n/, "")).done ?? 0));
      damaged += Number(now < moves + made - 1 || names.some((name) => name.startsWith("aside")));
      cut += Number(now < moves + made);
      moves = now;
    }
    assert(cut > 0 && cut < 200, `${cut} of the kills came before the last save`);
    row("Of 200 kills, those that lose more than the move in flight", damaged, { goal: 0 });
  },
};

console.log("| Work | Gridcade | Goal | Peer | Ratio |\n|---|---|---|---|---|");
for (const part of wanted.length ? wanted : Object.keys(PARTS)) await PARTS[part]();
