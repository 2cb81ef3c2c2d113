// A static host for the page tests, on the loopback address.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { root } from "./paths.mjs";

const types = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

/**
 * Serves `folder`, and the texts in `files` (by path, such as "/post.html"), with `headers` on every
 * reply. Like many cheap hosts, it does not know WebAssembly's media type.
 */
export async function serve({ folder = join(root, "www"), files = {}, headers = {} } = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const body = files[pathname] ?? (await readFile(join(folder, pathname)).catch(() => null));
    const missing = pathname === "/favicon.ico" ? 204 : 404;
    const type = types[extname(pathname)] ?? "application/octet-stream";
    response.writeHead(body === null ? missing : 200, { "content-type": type, ...headers });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    /** The address of the top, with no slash at the end. */
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
