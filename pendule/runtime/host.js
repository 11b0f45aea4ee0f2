// Python in WebAssembly, under Deno. It starts in the image's folder, the only one that it may read.
//
// With the argument "snapshot", it imports the packages and writes its memory to standard output. Without, it
// restores that memory, gives up its one permission, and runs the program that standard input brings.

export {};

/** @typedef {{ wheels: string[], extensions: string[] }} Contents */
/** @typedef {any} Emscripten Pyodide publishes no types for its inner module. */

const { Deno } = /** @type {any} */ (globalThis);
const { stdin, stdout, exit, permissions } = Deno;
const SIGALRM = 14;
const [ITIMER_REAL, ITIMER_PROF] = [0, 2];

/** When each of Python's timers rings, in milliseconds. */
const timers = [Infinity, Infinity, Infinity];

/**
 * @param {number} which
 * @param {number} seconds
 */
function setTimer(which, seconds) {
  timers[which] = seconds ? Date.now() + 1000 * seconds : Infinity;
}

/** A busy Python never returns to the event loop, but it polls this for signals. */
const signals = {
  get 0() {
    const now = Date.now();
    if (now > timers[ITIMER_PROF]) exit(1);
    if (now < timers[ITIMER_REAL]) return 0;
    timers[ITIMER_REAL] = Infinity;
    return SIGALRM;
  },
  set 0(_) {},
};

/** @param {Uint8Array | Int8Array} bytes */
function send(bytes) {
  const unsigned = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let done = 0; done < bytes.length;) done += stdout.writeSync(unsigned.subarray(done));
  return bytes.length;
}

/**
 * @param {{ readSync(into: Uint8Array): number | null }} source
 * @param {Uint8Array} bytes
 */
function fill(source, bytes) {
  for (let done = 0; done < bytes.length;) done += source.readSync(bytes.subarray(done)) ?? exit(1);
  return bytes;
}

/** The snapshot's header is for Pyodide. The rest goes straight into memory, which spares a copy of it. */
function openSnapshot() {
  const file = Deno.openSync("snapshot.bin");
  const [, headerSize] = new Uint32Array(fill(file, new Uint8Array(8)).buffer);
  file.seekSync(0, Deno.SeekMode.Start);
  const size = file.statSync().size - headerSize;
  return {
    header: fill(file, new Uint8Array(headerSize)),
    /** @param {Emscripten} module */
    restore(module) {
      module.growMemory(size);
      fill(file, module.HEAPU8.subarray(0, size));
      file.close();
    },
  };
}

/**
 * A snapshot holds memory, but no code. Linked before Python starts, and always in the same order, NumPy's
 * extensions get the addresses that the snapshot knows.
 * @param {Emscripten} module
 * @param {string[]} extensions
 */
function link(module, extensions) {
  for (const name of extensions) {
    // The search for undefined symbols is slow, and once is enough.
    const flags = { allowUndefined: name !== extensions.at(-1) };
    const exports = module.loadWebAssemblyModule(Deno.readFileSync(name), flags, name, {});
    module.newDSO(`/lib/${name}`, undefined, exports);
  }
}

/**
 * @param {Contents} contents
 * @param {ReturnType<typeof openSnapshot>} [snapshot]
 */
async function load({ wheels, extensions }, snapshot) {
  // Taken for Node, Pyodide would want npm packages and more permissions. It is shown a bare shell instead.
  Reflect.deleteProperty(globalThis, "process");
  const readbuffer = (/** @type {string} */ name) => Deno.readFileSync(name).buffer;
  Object.assign(globalThis, { window: {}, read() {}, load() {}, readbuffer });
  const [{ loadPyodide }, { default: create }] = await Promise.all(
    ["./pyodide.mjs", "./pyodide.asm.mjs"].map((name) => import(name)),
  );
  const pyodide = await loadPyodide({
    indexURL: "./",
    lockFileContents: { info: { abi_version: "2026_0", arch: "wasm32" }, packages: {} },
    env: { HOME: "/home", PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
    jsglobals: {},
    stdin: () => null,
    _makeSnapshot: !snapshot,
    _loadSnapshot: snapshot?.header,
    createPyodideModule: (/** @type {Emscripten} */ settings) =>
      create({
        ...settings,
        onRuntimeInitialized() {
          link(this, extensions);
          snapshot?.restore(this);
        },
      }),
  });
  for (const name of wheels) pyodide.FS.writeFile(`/lib/${name}`, Deno.readFileSync(name), { canOwn: true });
  return pyodide;
}

/**
 * /dev/host is this process's standard input and output, byte for byte.
 * @param {Emscripten} FS
 */
function openPipe(FS) {
  /** @type {(act: (bytes: Uint8Array) => number) => unknown} */
  const onBytes =
    (act) =>
    (/** @type {unknown} */ _, /** @type {Int8Array} */ heap, offset = 0, length = 0) =>
      act(new Uint8Array(heap.buffer, heap.byteOffset + (offset >>> 0), length));
  const device = FS.makedev(99, 0);
  FS.registerDevice(device, {
    open: (/** @type {{ seekable: boolean }} */ stream) => (stream.seekable = false),
    read: onBytes((bytes) => stdin.readSync(bytes) ?? 0),
    write: onBytes(send),
  });
  FS.mkdev("/dev/host", device);
}

function giveUpPermissions() {
  for (const name of ["read", "write", "net", "env", "sys", "run", "ffi", "import"]) {
    if (permissions.revokeSync({ name }).state === "granted") throw new Error(`${name} is still granted`);
  }
  if (permissions.querySync({ name: "read", path: "." }).state === "granted") throw new Error("still reads");
}

// Standard output carries data.
console.log = console.info = console.error;
/** @type {Contents} */
const contents = JSON.parse(Deno.readTextFileSync("contents.json"));
if (Deno.args[0] === "snapshot") {
  const pyodide = await load(contents);
  pyodide.FS.writeFile("/lib/_guest.py", Deno.readFileSync("_guest.py"));
  pyodide.runPython(`import sys; sys.path.append("/lib"); import _guest
_guest.prepare(**${JSON.stringify(contents)})`);
  send(pyodide.makeMemorySnapshot());
} else {
  const pyodide = await load(contents, openSnapshot());
  openPipe(pyodide.FS);
  pyodide.setInterruptBuffer(signals);
  giveUpPermissions();
  pyodide.pyimport("_guest").run(setTimer);
}
exit(0);
