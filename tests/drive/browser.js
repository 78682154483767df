// What the page's check and its benchmark share: a static host, Chromium and a player.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".json": "application/json", ".png": "image/png", ".wasm": "application/wasm" };

/**
 * Serves a folder below a path of its own, as a static host would.
 * @param {string} folder
 * @param {(path: string) => void} [onRequest]
 */
export async function host(folder, onRequest) {
  const server = createServer(async ({ url = "" }, response) => {
    onRequest?.(url);
    const name = url.split("?")[0].replace("/some/folder/", "") || "index.html";
    const content = await readFile(join(folder, name)).catch(() => undefined);
    response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(content);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { address: `http://127.0.0.1:${port}/some/folder/`, stop: () => server.close().closeAllConnections() };
}

/** @param {string[]} [more] */
export const launch = (more = []) =>
  chromium.launch({ executablePath: "/usr/bin/chromium", args: ["--enable-unsafe-swiftshader", "--use-angle=swiftshader", ...more] });

/** @param {import("playwright-core").Page | import("playwright-core").Frame} page */
export const started = (page) => page.waitForSelector("#loading", { state: "detached" });

/**
 * The saves whose keys start so, as the browser's database holds them.
 * @param {import("playwright-core").Page} page
 * @param {string} start
 * @returns {Promise<string>}
 */
export const saves = (page, start) =>
  page.evaluate(
    (start) =>
      new Promise((resolve) => {
        const opening = indexedDB.open("gridcade");
        opening.onsuccess = () => {
          const all = opening.result.transaction("saves").objectStore("saves").getAll(IDBKeyRange.bound(start, `${start}~`));
          all.onsuccess = () => resolve(all.result.map((bytes) => new TextDecoder().decode(bytes)).join("\n"));
          opening.result.close();
        };
      }),
    start,
  );

/**
 * @param {import("playwright-core").Page} page
 * @param {string} keys Their names, separated by spaces.
 */
export async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key, { delay: 60 });
  await page.waitForTimeout(400);
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string | string[]} files
 */
export async function open(page, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.keyboard.press("Control+o")]);
  await chooser.setFiles(files);
}
