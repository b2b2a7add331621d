// Starts Python from the page's bundles, which are the first message. Each later one is a question to a tool.

const BLOCK = 512;
const decoder = new TextDecoder();

// Several times as fast as fetching a data: address.
function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

// The files of a gzipped ustar archive in base64, as [path, bytes].
async function unpack(base64) {
  const { body } = new Response(bytesOf(base64));
  const tar = new Uint8Array(await new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  const files = [];
  for (let at = 0; tar[at]; ) {
    const field = (start, length) => decoder.decode(tar.subarray(at + start, at + start + length)).split("\0")[0];
    const size = parseInt(field(124, 12), 8);
    const path = [field(345, 155), field(0, 100)].filter(Boolean).join("/");
    files.push([path, tar.subarray(at + BLOCK, at + BLOCK + size)]);
    at += BLOCK * (1 + Math.ceil(size / BLOCK));
  }
  return files;
}

async function startPython(bundles) {
  const files = new Map((await Promise.all(bundles.map(unpack))).flat());
  const load = (name) => import(`data:text/javascript,${encodeURIComponent(decoder.decode(files.get(name)))}`);

  // Pyodide fetches the rest of itself. From here on, the bundles answer in place of the network.
  self.fetch = async (address) => {
    const name = String(address).split("/").pop();
    const type = name.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    return new Response(files.get(name), { headers: { "Content-Type": type } });
  };
  const { loadPyodide } = await load("pyodide.mjs");
  const createPyodideModule = (await load("pyodide.asm.mjs")).default;
  const pyodide = await loadPyodide({ createPyodideModule, indexURL: "file:///" });
  for (const [path, bytes] of files) {
    if (!path.startsWith("lib/")) continue;
    pyodide.FS.mkdirTree(`/${path.slice(0, path.lastIndexOf("/"))}`);
    pyodide.FS.writeFile(`/${path}`, bytes, { canOwn: true });
  }
  return pyodide.pyimport("proofs_check.playground.tools").reply;
}

let started;
self.onmessage = async ({ data }) => {
  if (!started) return void (started = startPython(data));
  try {
    const reply = await started;
    postMessage(JSON.parse(reply(data.tool, JSON.stringify(data.fields))));
  } catch (error) {
    postMessage({ fault: String(error?.message ?? error) });
  }
};
