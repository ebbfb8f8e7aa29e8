import { once } from "node:events";
import { createServer } from "node:http";
import send from "send";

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
  return listen((request, response) => {
    response.setHeaders(new Map(Object.entries(headers)));
    send(request, request.url.split("?")[0], { root: folder }).pipe(response);
  });
}
