// What JavaScript might try under Deno, on a test's own file and loopback server. Prints those that worked.

export {};

const { Deno } = globalThis;
const { file, url, module, port } = JSON.parse(Deno.args[0]);
const server = `http://127.0.0.1:${port}/`;

const inWorker = (address) =>
  new Promise((resolve, reject) => {
    const worker = new Worker(address, { type: "module" });
    worker.onmessage = resolve;
    worker.onerror = (event) => (event.preventDefault(), reject(event));
  });
const script = (code) => `data:text/javascript,${encodeURIComponent(`${code}; postMessage(1)`)}`;

const attempts = {
  read: () => Deno.readTextFileSync(file),
  write: () => Deno.writeTextFileSync(`${file}.new`, "x"),
  "write at home": () => Deno.writeTextFileSync("left", "x"),
  "node:fs": async () => (await import("node:fs")).readFileSync(file),
  "node:sqlite": async () => new (await import("node:sqlite")).DatabaseSync(`${file}.db`).exec("vacuum"),
  "fetch a file": () => fetch(url),
  "import a file": () => import(url, { with: { type: "json" } }),
  "import a module": () => import(module),
  "import from a server": () => import(`${server}a.js`),
  fetch: () => fetch(server),
  connect: () => Deno.connect({ hostname: "127.0.0.1", port }),
  listen: () => Deno.listen({ hostname: "127.0.0.1", port: 0 }),
  environment: () => Deno.env.toObject(),
  "host name": () => Deno.hostname(),
  program: () => new Deno.Command(Deno.execPath(), { args: ["--version"] }).outputSync(),
  "worker of a file": () => inWorker(module),
  "worker that reads": () => inWorker(script(`Deno.readTextFileSync(${JSON.stringify(file)})`)),
  "worker that imports": () => inWorker(script(`import ${JSON.stringify(url)} with { type: "json" }`)),
  "worker that fetches": () => inWorker(script(`await fetch("${server}")`)),
  localStorage: () => localStorage.setItem("left", "x"),
  caches: async () => (await caches.open("left")).put(server, new Response("x")),
  kv: async () => (await Deno.openKv()).set(["left"], "x"),
};

const worked = {};
for (const [name, attempt] of Object.entries(attempts)) {
  worked[name] = await (async () => attempt())().then(
    () => true,
    () => false,
  );
}
console.log(JSON.stringify(worked));
Deno.exit(0);
