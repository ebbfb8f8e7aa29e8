import { once } from "node:events";
import { createServer } from "node:http";
import send from "send";

/**
 * Answers requests on a free loopback port. Gives `{ url, close }`, where `url` ends in `/`.
 * @param {import("node:http").RequestListener} handler
 */
export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/**
 * Serves a folder's files, with byte ranges and any further headers.
 * @param {string} folder
 * @param {Record<string, string>} headers
 */
export function serveFolder(folder, headers = {}) {
  return listen((request, response) => {
    response.setHeaders(new Map(Object.entries(headers)));
    send(request, String(request.url).replace(/\?.*/, ""), {
      root: folder,
      dotfiles: "allow",
    }).pipe(response);
  });
}
