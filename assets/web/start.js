// Loads the program, and mends what gl.js does with the page.

const loading = /** @type {HTMLElement} */ (document.querySelector("#loading"));

async function download() {
  const response = await fetch(String(canvas.dataset.wasm));
  if (!response.ok || !response.body) throw new Error(`the download failed (${response.status})`);
  const [bar, reader] = [/** @type {HTMLProgressElement} */ (loading.querySelector("progress")), response.body.getReader()];
  const parts = [];
  for (let part = await reader.read(), bytes = 0; !part.done; part = await reader.read()) {
    parts.push(part.value);
    bar.value = (bytes += part.value.length) / Number(canvas.dataset.bytes);
  }
  return new Blob(parts).arrayBuffer();
}

/** What is downloaded is `src/build/packer`, which holds the program. @param {ArrayBuffer} packer */
async function unpack(packer) {
  const { memory, unpack } = /** @type {{ memory: WebAssembly.Memory, unpack: () => number }} */ ((await WebAssembly.instantiate(packer)).instance.exports);
  const address = unpack();
  const [start, length] = new Uint32Array(memory.buffer, address, 2);
  return WebAssembly.instantiate(new Uint8Array(memory.buffer, start, length), importObject);
}

/** Gives the canvas exactly the device's pixels, which a fractional ratio would otherwise blur. */
function keepSharp() {
  window.onresize = null;
  const observer = new ResizeObserver(([{ contentRect, devicePixelContentBoxSize }]) => {
    const [exact, guess] = [devicePixelContentBoxSize?.[0], [contentRect.width, contentRect.height].map((side) => Math.round(side * devicePixelRatio))];
    const size = exact && Math.abs(exact.inlineSize - guess[0]) < 2 ? [exact.inlineSize, exact.blockSize] : guess;
    if (size[0] === canvas.width && size[1] === canvas.height) return;
    [canvas.width, canvas.height] = size.map((side) => Math.max(side, 1));
    wasm_exports.resize(canvas.width, canvas.height);
  });
  observer.observe(canvas, "devicePixelContentBoxSize" in ResizeObserverEntry.prototype ? { box: "device-pixel-content-box" } : {});
}

/** A link's code is taken out of the address, so that a reload does not open it a second time. */
function openLink() {
  if (location.hash.length < 2) return;
  arrive("pasted", location.hash.replace(/%[0-9a-f]{2}/gi, " "));
  history.replaceState(null, "", location.href.split("#")[0]);
}

function listen() {
  // These come before gl.js's own handlers, which would copy a whole file into the program's memory.
  addEventListener("drop", (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    receive([...(event.dataTransfer?.files ?? [])]);
  }, true);
  addEventListener("paste", (event) => {
    event.stopImmediatePropagation();
    pasted = { text: event.clipboardData?.getData("text") ?? "", time: performance.now() };
  }, true);
  // gl.js reports Ctrl with a letter only by the key's place, but shortcuts go by letter.
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !/^[acgovyz]$/i.test(event.key)) return;
    if (event.key.toLowerCase() !== "v") event.preventDefault();
    wasm_exports.key_press(event.key.charCodeAt(0) & 31);
  });
  canvas.addEventListener("pointerdown", (event) => {
    canvas.focus();
    if (event.pointerType === "mouse") canvas.setPointerCapture(event.pointerId);
  });
  for (const kind of ["contextmenu", "gesturestart"]) addEventListener(kind, (event) => event.preventDefault());
  for (const kind of ["keydown", "mousedown", "touchend"]) addEventListener(kind, () => navigator.userActivation?.isActive !== false && allowSound(), true);
  for (const kind of ["focus", "blur"]) addEventListener(kind, wake);
  addEventListener("hashchange", openLink);
  document.addEventListener("visibilitychange", () => {
    (document.hidden ? audio?.suspend() : audio?.resume())?.catch(() => {});
    films.forEach(({ frame }) => document.hidden && frame instanceof HTMLVideoElement && frame.pause());
    wake();
  });
  // Everything is saved, so the simplest way back from a lost context is to start again.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => location.reload());
}

async function start() {
  if (!canvas.getContext("webgl")) {
    throw new Error("it needs WebGL, which this browser lacks or has turned off");
  }
  const [{ instance }] = await Promise.all([download().then(unpack), loadStorage().catch(storageFailed)]);
  wasm_memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  wasm_exports = /** @type {typeof wasm_exports} */ (instance.exports);
  wasm_exports.main();
  loading.remove();
  keepSharp();
  listen();
  openLink();
  canvas.focus({ preventScroll: true });
}

start().then(
  async () => {
    // The single file has no manifest, and needs no worker. A sandboxed frame may not have one.
    try {
      if (document.querySelector("link[rel=manifest]")) await navigator.serviceWorker.register("offline.js");
    } catch {}
  },
  (error) => (loading.textContent = `Gridcade cannot start: ${error.message}.`),
);
