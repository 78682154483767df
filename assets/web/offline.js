// The service worker, which lets the page play offline. `build.sh` fills in the release.
// A page names its script and its program by release, so old and new files never mix.

const RELEASE = "@RELEASE@";
const FILES = ["./", `gridcade-${RELEASE}.js`, `gridcade-${RELEASE}.wasm`, "manifest.json", "icon.png"];
/** How long a slow network may keep the page waiting when there is a stored copy. */
const PATIENCE_MS = 3000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Other copies of the game may live in other folders of the same host.
const PREFIX = `gridcade ${worker.registration.scope} `;
const CACHE = PREFIX + RELEASE;

async function install() {
  const responses = await Promise.all(FILES.map((file) => fetch(file, { cache: "no-cache" })));
  // While a release is being uploaded its files may not all be there. It is tried again next time.
  if (!responses.every((response) => response.ok) || !(await responses[0].clone().text()).includes(RELEASE)) {
    throw new Error("the release is not whole");
  }
  const cache = await caches.open(CACHE);
  await Promise.all(FILES.map((file, index) => cache.put(file, responses[index])));
  await worker.skipWaiting();
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  // The release before this one stays, for a page of it that is still loading.
  await Promise.all(old.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  if (request.mode !== "navigate") {
    return (await (await caches.open(CACHE)).match(request)) ?? (await caches.match(request)) ?? fetch(request);
  }
  const stored = await caches.match("./", { cacheName: CACHE });
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) });
  return fresh.then((page) => (page.status >= 400 && stored) || page).catch(() => stored ?? Response.error());
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const path = event.request.url.split(/[?#]/)[0].slice(worker.registration.scope.length);
  if (event.request.url.startsWith(worker.registration.scope) && /^(|index\.html|gridcade-\w+\.\w+|manifest\.json|icon\.png)$/.test(path)) {
    event.respondWith(respond(event.request));
  }
});
