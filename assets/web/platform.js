// The browser's side of `src/platform/web.rs`: storage, files, the clipboard and sound.

const imports = importObject.env;
const wake = () => imports.sapp_schedule_update();

/** The bytes behind a Rust `&Bytes`. They are only valid during the call. @param {number} address */
function borrow(address) {
  const [start, length] = new Uint32Array(wasm_memory.buffer, address, 2);
  return new Uint8Array(wasm_memory.buffer, start, length);
}

/** @param {number} address */
const borrowText = (address) => new TextDecoder().decode(borrow(address));

/** @type {Uint8Array | Uint8ClampedArray | undefined} */
let pendingReply;

/** Holds bytes for `take_reply`, and returns their length. @param {typeof pendingReply} bytes */
function reply(bytes) {
  pendingReply = bytes;
  return bytes?.length ?? -1;
}

/** @param {(string | number)[] | undefined} list */
const replyList = (list) => reply(list && new TextEncoder().encode(JSON.stringify(list.map((item) => String(item).toWellFormed?.() ?? String(item)))));

imports.take_reply = (/** @type {number} */ into) => new Uint8Array(wasm_memory.buffer, into).set(pendingReply ?? []);

// Storage: all of it is in memory, and IndexedDB and the other tabs are told of each change.

/** @type {Map<string, Uint8Array>} */
const saves = new Map();
const tabs = new BroadcastChannel("gridcade");
/** @type {IDBDatabase | undefined} */
let database;
/** @type {string[]} */
const storageFailures = [];
let changedElsewhere = false;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {unknown} error */
function storageFailed(error) {
  storageFailures.push(`the browser's storage is blocked or full (${error instanceof Error ? error.name : error})`);
}

async function loadStorage() {
  const opening = indexedDB.open("gridcade", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("saves");
  const opened = await done(opening);
  const store = opened.transaction("saves").objectStore("saves");
  const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
  keys.forEach((key, index) => saves.set(String(key), values[index]));
  // Only what has been read may be written over.
  database = opened;
}

/** @param {string} key @param {Uint8Array | undefined} value */
const remember = (key, value) => (value ? saves.set(key, value) : saves.delete(key));

tabs.onmessage = ({ data: [key, value] }) => {
  remember(key, value);
  changedElsewhere = true;
};

imports.storage_read = (/** @type {number} */ key) => reply(saves.get(borrowText(key)));
imports.storage_keys = () => replyList([...saves.keys()]);
imports.storage_failure = () => replyList(storageFailures.length ? storageFailures.splice(0) : undefined);
imports.storage_changed = () => [changedElsewhere, (changedElsewhere = false)][0];
imports.storage_write = (/** @type {number} */ keyAddress, /** @type {number} */ valueAddress) => {
  const [key, value] = [borrowText(keyAddress), valueAddress ? borrow(valueAddress).slice() : undefined];
  if (!value && !saves.has(key)) return;
  remember(key, value);
  tabs.postMessage([key, value]);
  try {
    const change = database?.transaction("saves", "readwrite");
    if (!change) return;
    change.onabort = () => (storageFailed(change.error), wake());
    value ? change.objectStore("saves").put(value, key) : change.objectStore("saves").delete(key);
    change.commit();
  } catch (error) {
    storageFailed(error);
  }
};

// Files and text from outside.

/** As `formats::MAX_FILE`. Of a larger file only the start is read, which tells what it is. */
const MAX_FILE = 32 << 20;
/** As `formats::save::MAX_BUNDLE`. */
const MAX_BUNDLE = 256 << 20;
/** @type {Map<string, { file: File, bytes?: Uint8Array }>} */
const files = new Map();
/** @type {string[][]} */
const arrivals = [];

/** @param {string[]} arrival */
function arrive(...arrival) {
  arrivals.push(arrival);
  wake();
}

/** @param {File[]} given */
async function receive(given) {
  // Of the earlier files only the start is kept, since only a video is opened again.
  files.forEach((entry) => (entry.bytes = entry.bytes?.slice(0, 64)));
  const sources = given.map(async (file) => {
    const part = await file.slice(0, file.size > (file.name.endsWith(".gridcade") ? MAX_BUNDLE : MAX_FILE) ? 64 : file.size).arrayBuffer().catch(() => undefined);
    const source = `${file.name} ${file.size}`;
    files.set(source, { file, bytes: part && new Uint8Array(part) });
    return source;
  });
  if (given.length) arrive("files", ...(await Promise.all(sources)));
}

imports.next_arrival = () => replyList(arrivals.shift());
imports.file_about = (/** @type {number} */ source) => {
  const file = files.get(borrowText(source))?.file;
  return replyList(file && [file.name, file.size]);
};
imports.file_read = (/** @type {number} */ source, /** @type {number} */ limit) => reply(files.get(borrowText(source))?.bytes?.subarray(0, limit));

const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
picker.onchange = () => receive([...(picker.files ?? [])]).then(() => (picker.value = ""));
imports.file_pick = () => picker.click();

imports.file_export = (/** @type {number} */ name, /** @type {number} */ content) => {
  const href = URL.createObjectURL(new Blob([borrow(content).slice()]));
  Object.assign(document.createElement("a"), { href, download: borrowText(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
};

/** The text of a Ctrl+V, which needs no permission. @type {{ text: string, time: number } | undefined} */
let pasted;

imports.clipboard_paste = async () => {
  const recent = pasted && performance.now() - pasted.time < 500 ? pasted.text : undefined;
  const text = recent ?? (await navigator.clipboard?.readText().catch(() => undefined)) ?? prompt("Paste here");
  if (text !== null) arrive("pasted", text);
};
imports.clipboard_copy = (/** @type {number} */ address) => {
  const text = borrowText(address);
  Promise.resolve().then(() => navigator.clipboard.writeText(text)).catch(() => prompt("Copy this", text));
};
imports.text_ask = (/** @type {number} */ question, /** @type {number} */ text) => {
  const [asked, given] = [borrowText(question), borrowText(text)];
  setTimeout(() => arrive("typed", prompt(asked, given) ?? ""));
};

imports.pixel_ratio = () => devicePixelRatio;
imports.page_facts = () => replyList([navigator.language, location.protocol.startsWith("http") ? location.origin + location.pathname : ""]);
imports.fullscreen_toggle = () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.())?.catch(() => {});

// Sound. A browser allows it only after the player has touched something.

/** @type {AudioContext | undefined} */
let audio;
/** By address in the program's memory. @type {Map<number, AudioBuffer>} */
const sounds = new Map();
/** @type {{ buffer?: AudioBuffer, volume: number, playing?: ReturnType<typeof startSound> }} */
const music = { volume: 0 };

/** @param {AudioContext} context @param {AudioBuffer} buffer @param {number} volume @param {boolean} loop */
function startSound(context, buffer, volume, loop) {
  const [source, level] = [new AudioBufferSourceNode(context, { buffer, loop }), new GainNode(context, { gain: volume })];
  source.connect(level).connect(context.destination);
  source.start();
  return { source, level };
}

function playMusic() {
  if (!audio || !music.buffer) return;
  if (music.playing?.source.buffer !== music.buffer) {
    music.playing?.source.stop();
    music.playing = startSound(audio, music.buffer, music.volume, true);
  }
  music.playing.level.gain.value = music.volume;
}

function allowSound() {
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
  playMusic();
}

imports.sound_play = (/** @type {number} */ address, /** @type {number} */ sampleRate, /** @type {number} */ volume, /** @type {number} */ isMusic) => {
  const { byteOffset, length } = borrow(address);
  let buffer = sounds.get(byteOffset);
  if (!buffer) {
    sounds.set(byteOffset, (buffer = new AudioBuffer({ length: length / 4, sampleRate })));
    buffer.getChannelData(0).set(new Float32Array(wasm_memory.buffer, byteOffset, length / 4));
  }
  if (isMusic) {
    Object.assign(music, { buffer, volume });
    playMusic();
  } else if (audio?.state === "running") {
    startSound(audio, buffer, volume, false);
  }
};
