import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { TextOptions } from "deckle";
import escapeHtml from "escape-html";
import send from "send";
import { look } from "../source/path.js";

export const DEFAULT_PORT = 8417;

const PAGE = new URL("../www/dist/", import.meta.url);

/**
 * Another site can point a name of its own at this machine, and would then be let read the files.
 * Any port passes, since a tunnel may change it.
 */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** Serves the page and these files, and nothing else, to this machine. */
export async function serve(
  paths: string[],
  text: TextOptions,
  port: number | undefined,
): Promise<void> {
  // A wrong path is better told here than in the page.
  for (const path of paths) look(path);
  const server = createServer(respond(paths, text));
  try {
    await listen(server, port ?? DEFAULT_PORT);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    if (port !== undefined) throw new Error(`Port ${port} is in use. Choose another with --port.`);
    await listen(server, 0);
  }
  const bound = (server.address() as AddressInfo).port;
  console.log(`deckle is at http://127.0.0.1:${bound}/`);
  if (process.env.SSH_CONNECTION) {
    console.log(`On your own machine, first run: ssh -N -L ${bound}:127.0.0.1:${bound} THIS_HOST`);
  }
  console.log("Press Ctrl+C to stop.");
}

function listen(server: Server, port: number): Promise<unknown> {
  return once(server.listen(port, "127.0.0.1"), "listening");
}

function respond(paths: string[], text: TextOptions): RequestListener {
  const files = new Map(paths.map((path, k) => [`/files/${k}`, resolve(path)]));
  const index = indexPage(paths, text);
  return (request, response) => {
    const route = request.url?.split("?")[0] ?? "";
    const file = files.get(route);
    response.setHeader("x-content-type-options", "nosniff");
    response.setHeader("cross-origin-resource-policy", "same-origin");

    if (!LOOPBACK_HOST.test(request.headers.host ?? "")) {
      response.writeHead(403).end("Ask for this page by the name 127.0.0.1 or localhost.\n");
    } else if (request.method !== "GET" && request.method !== "HEAD") {
      response.writeHead(405, { allow: "GET, HEAD" }).end();
    } else if (route === "/" || route === "/index.html") {
      const headers = { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" };
      response.writeHead(200, headers).end(index);
    } else if (file) {
      // Whatever its suffix, a file is data and never a page.
      response.setHeader("content-type", "application/octet-stream");
      send(request, encodeURIComponent(file), { dotfiles: "allow" }).pipe(response);
    } else {
      send(request, route, { root: fileURLToPath(PAGE), index: false }).pipe(response);
    }
  };
}

/** The page, with the tag that tells it which files to open, and how. */
function indexPage(paths: string[], text: TextOptions): string {
  const html = readFileSync(new URL("index.html", PAGE), "utf8");
  if (paths.length === 0) return html;
  const reading = Object.keys(text).length > 0 ? { text } : {};
  const files = paths.map((path, k) => ({ name: basename(path), url: `files/${k}`, ...reading }));
  const tag = `<meta name="deckle-files" content="${escapeHtml(JSON.stringify(files))}">`;
  return html.replace("</head>", () => `${tag}\n</head>`);
}
