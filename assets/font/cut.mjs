// @ts-check
// Cuts Galmuri9 down to the glyphs that the game uses: Latin, and whatever the words and the maps need.
// Usage: node assets/font/cut.mjs Galmuri9.bdf   (the file is in the npm package `galmuri`)
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

/** @param {string} path */
const beside = (path) => new URL(path, import.meta.url);
const maps = readdirSync(beside("../maps")).map((name) => `../maps/${name}`);
const used = new Set(["../words.rs", "../../src/kit/words.rs", ...maps].map((path) => readFileSync(beside(path), "utf8")).join(""));
/** @param {number} code */
const wanted = (code) => code < 0x180 || used.has(String.fromCodePoint(code));

const [head, ...glyphs] = readFileSync(process.argv[2], "utf8").replace(/ENDFONT\s*$/, "").split(/^(?=STARTCHAR)/m);
const kept = glyphs.filter((glyph) => wanted(Number(glyph.match(/^ENCODING (\d+)/m)?.[1])));
writeFileSync(beside("galmuri9.bdf"), `${head.replace(/^CHARS \d+/m, `CHARS ${kept.length}`)}${kept.join("")}ENDFONT\n`);
