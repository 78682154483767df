// Video and pictures, through the browser's own decoders.

/** A picture is scaled down until its longer side is at most this. */
const MAX_SHOWN = 2048;

/**
 * @typedef {object} Film
 * @property {HTMLVideoElement | ImageBitmap} [frame]
 * @property {boolean} fresh whether the frame has changed since it was uploaded
 * @property {boolean} [still]
 * @property {boolean} [closed]
 * @property {string} [failure]
 * @property {() => void} [close]
 */

/** @type {Map<number, Film>} */
const films = new Map();
let lastFilm = 0;

/** @param {Film} film @param {File} file */
function playVideo(film, file) {
  const video = Object.assign(document.createElement("video"), { muted: true, loop: true, playsInline: true, src: URL.createObjectURL(file) });
  const onFrame = () => {
    Object.assign(film, { frame: video, fresh: true });
    video.requestVideoFrameCallback(onFrame);
  };
  video.requestVideoFrameCallback(onFrame);
  video.onloadeddata = () => (video.videoWidth ? (film.frame = video) : (film.failure = "this browser finds no video in it that it can play"));
  video.onerror = () => (film.failure = "this browser cannot play it");
  video.play().catch(() => {});
  film.close = () => {
    URL.revokeObjectURL(video.src);
    video.removeAttribute("src");
    video.load();
  };
}

/** @param {Film} film @param {ImageBitmapSource} source */
async function showPicture(film, source) {
  let picture = await createImageBitmap(source);
  const scale = MAX_SHOWN / Math.max(picture.width, picture.height);
  if (scale < 1) {
    const whole = picture;
    picture = await createImageBitmap(whole, { resizeWidth: Math.ceil(whole.width * scale), resizeHeight: Math.ceil(whole.height * scale), resizeQuality: "high" });
    whole.close();
  }
  if (film.frame instanceof ImageBitmap) film.frame.close();
  Object.assign(film, { frame: picture, fresh: true });
}

/** A browser without `ImageDecoder` shows only an animation's first frame. @param {Film} film @param {File} file @param {string} type */
async function playPicture(film, file, type) {
  const decoder = type && "ImageDecoder" in window ? new ImageDecoder({ data: await file.arrayBuffer(), type }) : undefined;
  await Promise.all([decoder?.tracks.ready, decoder?.completed]);
  const count = decoder?.tracks.selectedTrack?.frameCount ?? 1;
  for (let index = 0; decoder && count > 1 && !film.closed; index = (index + 1) % count) {
    const [{ image }, started] = [await decoder.decode({ frameIndex: index }), performance.now()];
    // A delay of a hundredth of a second or none means a tenth, as it does in a page.
    const delay = (image.duration ?? 0) > 15_000 ? (image.duration ?? 0) / 1000 : 100;
    await showPicture(film, image).finally(() => image.close());
    await new Promise((resolve) => setTimeout(resolve, delay - (performance.now() - started)));
  }
  decoder?.close();
  if (!film.closed) await showPicture(film, file).then(() => (film.still = true));
}

/** @param {NonNullable<Film["frame"]>} frame */
const sizeOf = (frame) => (frame instanceof ImageBitmap ? [frame.width, frame.height] : [frame.videoWidth, frame.videoHeight]);

imports.video_open = (/** @type {number} */ source, /** @type {number} */ isVideo) => {
  const entry = files.get(borrowText(source));
  /** @type {Film} */
  const film = { fresh: true };
  if (!entry) film.failure = "it is gone";
  else if (isVideo) playVideo(film, entry.file);
  else playPicture(film, entry.file, entry.bytes?.[0] === "G".charCodeAt(0) ? "image/gif" : "").catch(() => (film.failure = "this browser cannot show it"));
  films.set(++lastFilm, film);
  return lastFilm;
};

imports.video_state = (/** @type {number} */ id) => {
  const { frame, failure, still } = films.get(id) ?? {};
  if (frame instanceof HTMLVideoElement && frame.paused && !failure) frame.play().catch(() => {});
  return replyList(failure ? [failure] : frame && [still ? "still" : "playing", ...sizeOf(frame)]);
};

imports.video_upload = (/** @type {number} */ id, /** @type {number} */ texture) => {
  const film = films.get(id);
  if (!film?.frame || !film.fresh) return;
  film.fresh = false;
  // miniquad remembers which texture is bound, so it must find the same one afterwards.
  const bound = gl.getParameter(gl.TEXTURE_BINDING_2D);
  gl.bindTexture(gl.TEXTURE_2D, GL.textures[texture]);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, film.frame);
  gl.bindTexture(gl.TEXTURE_2D, bound);
};

imports.video_glimpse = (/** @type {number} */ id, /** @type {number} */ side) => {
  const frame = films.get(id)?.frame;
  const small = Object.assign(document.createElement("canvas"), { width: side, height: side }).getContext("2d", { willReadFrequently: true });
  if (frame) small?.drawImage(frame, 0, 0, side, side);
  return reply(small?.getImageData(0, 0, side, side).data);
};

imports.video_close = (/** @type {number} */ id) => {
  const film = films.get(id);
  if (film) film.closed = true;
  film?.close?.();
  films.delete(id);
};
