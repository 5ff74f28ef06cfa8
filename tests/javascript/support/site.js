// A web server on loopback with the checkout's files, and a page that can import the package.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { ROOT } from "./fixtures.js";

const PAGE = `<!doctype html>
<script type="importmap">{"imports": {"syntity": "/bindings/javascript/dist/index.js"}}</script>`;
const TYPES = {
  ".js": "text/javascript",
  ".json": "application/json",
  ".wasm": "application/wasm",
};

export async function startSite() {
  const site = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const file = new URL(`.${pathname}`, ROOT);
    const body = pathname === "/" ? PAGE : await readFile(file).catch(() => undefined);
    response.writeHead(body ? 200 : 404, {
      "Content-Type": TYPES[extname(pathname)] ?? "text/html",
    });
    response.end(body);
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${site.address().port}/`, close: () => site.close() };
}
