import { dirname } from "node:path";
import send from "send";
import { listen } from "../tests/support/server.mjs";
import { startNode } from "./hosts/processes.mjs";
import { ask } from "./trial.mjs";

/**
 * What a job costs when its file comes from a server, counted at the server's sockets.
 * @param {import("./cells.mjs").Task} task
 */
export async function httpCost(task) {
  /** @type {Set<import("node:net").Socket>} */
  const sockets = new Set();
  let requests = 0;
  const server = await listen((request, response) => {
    requests++;
    sockets.add(request.socket);
    send(request, String(request.url), { root: dirname(task.path) }).pipe(response);
  });
  const node = startNode("deckle");
  try {
    await ask(node, "load", { ...task, path: server.url + task.file });
    await ask(node, "run");
    return { requests, bytes: [...sockets].reduce((sum, socket) => sum + socket.bytesWritten, 0) };
  } finally {
    await node.stop();
    server.close();
  }
}
