// Python, on a thread of its own, so that the page can end it whatever it is doing.
// It takes one request at a time, and says "running" once all that the request needs has loaded.

import { loadPyodide } from "./pyodide.mjs";

async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function start() {
  // Pyodide waits for ever for a file that does not come, so fetch its largest here first. The browser keeps them.
  const files = ["packages.zip", "pyodide.asm.wasm", "python_stdlib.zip"];
  const [packages] = await Promise.all(files.map((file) => download(new URL(file, import.meta.url))));
  const pyodide = await loadPyodide({ env: { PYTHONPATH: "/packages" } });
  pyodide.unpackArchive(packages, "zip", { extractDir: "/packages" });
  pyodide.runPython("import importlib; importlib.invalidate_caches(); import kernel; kernel.start()");
  return pyodide;
}

const started = start();
started.catch(() => {}); // the first request reports it
let chapter;

self.onmessage = async ({ data: request }) => {
  try {
    const pyodide = await started;
    if (chapter !== request.archive) pyodide.FS.writeFile("/chapter.zip", await download(request.archive));
    chapter = request.archive;
    self.postMessage({ state: "running" });
    const reply = pyodide.globals.get("kernel").answer(JSON.stringify({ ...request, archive: "/chapter.zip" }));
    self.postMessage({ state: "done", reply: JSON.parse(reply) });
  } catch (error) {
    self.postMessage({ state: "failed", reason: String(error) });
  }
};
