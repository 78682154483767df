// What the page's scripts use of miniquad's gl.js, which `build.sh` puts in front of them.
declare const canvas: HTMLCanvasElement;
declare const gl: WebGLRenderingContext;
declare const GL: { textures: WebGLTexture[] };
declare const importObject: { env: Record<string, Function> };
declare let wasm_memory: WebAssembly.Memory;
declare let wasm_exports: Record<string, (...values: number[]) => number>;
