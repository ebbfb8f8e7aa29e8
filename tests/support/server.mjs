import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";

/** Answers requests on a free loopback port. Gives `{ url, close }`, where `url` ends in `/`. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Serves a folder's files, with byte ranges and any further headers. */
export function serveFolder(folder, headers = {}) {
  const setHeaders = (response) => response.setHeaders(new Map(Object.entries(headers)));
  return listen(sirv(folder, { dev: true, etag: true, setHeaders }));
}
