import { once } from "node:events";
import { readFileSync } from "node:fs";
import {
  createServer,
  type IncomingMessage,
  type RequestListener,
  type Server,
  type ServerResponse,
} from "node:http";
import type { AddressInfo } from "node:net";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { TextOptions } from "deckle";
import escapeHtml from "escape-html";
import send from "send";
import { look } from "../source/path.js";
import { ServedFolder } from "./folder.js";

export const DEFAULT_PORT = 8417;

const PAGE = new URL("../www/dist/", import.meta.url);

/**
 * Another site can point a name of its own at this machine, and would then be let read the files.
 * Any port passes, since a tunnel may change it.
 */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** `/files/0` is a file. If it is a folder, `/files/0.json` lists it and `/files/0/KEY` is in it. */
const DATA_ROUTE = /^\/files\/(\d+)(?:(\.json)|\/(.*))?$/;

const HUB_DATASET = /^(hf:\/\/|https:\/\/(huggingface|hf)\.co\/datasets\/)/i;

/** A file's path or a folder. The page fetches a dataset on the Hub by itself. */
type Served = string | ServedFolder | undefined;

/** Serves the page and these files and folders, and nothing else, to this machine. */
export async function serve(
  paths: string[],
  text: TextOptions,
  port: number | undefined,
): Promise<void> {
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
  const served = paths.map(toServed);
  const index = indexPage(paths, served, text);
  return async (request, response) => {
    const route = request.url?.split("?")[0] ?? "";
    const [, position, listing, key] = DATA_ROUTE.exec(route) ?? [];
    const asked = served[Number(position)];
    response.setHeader("x-content-type-options", "nosniff");
    response.setHeader("cross-origin-resource-policy", "same-origin");

    if (!LOOPBACK_HOST.test(request.headers.host ?? "")) {
      response.writeHead(403).end("Ask for this page by the name 127.0.0.1 or localhost.\n");
    } else if (request.method !== "GET" && request.method !== "HEAD") {
      response.writeHead(405, { allow: "GET, HEAD" }).end();
    } else if (route === "/" || route === "/index.html") {
      const headers = { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" };
      response.writeHead(200, headers).end(index);
    } else if (asked instanceof ServedFolder) {
      if (listing) await asked.sendListing(response);
      else sendData(request, response, await asked.find(key ?? ""));
    } else if (asked && !listing && key === undefined) {
      sendData(request, response, asked);
    } else {
      send(request, route, { root: fileURLToPath(PAGE), index: false }).pipe(response);
    }
  };
}

/** A wrong path throws, since it is better told here than in the page. */
function toServed(path: string): Served {
  if (HUB_DATASET.test(path)) return undefined;
  return look(path).isDirectory() ? new ServedFolder(path) : resolve(path);
}

function sendData(request: IncomingMessage, response: ServerResponse, file: string | undefined) {
  if (file === undefined) return void response.writeHead(404).end();
  // Whatever its suffix, a file is data and never a page.
  response.setHeader("content-type", "application/octet-stream");
  send(request, encodeURIComponent(file), { dotfiles: "allow" }).pipe(response);
}

/** The page, with the tags that tell it which files to open, and how. */
function indexPage(paths: string[], served: Served[], text: TextOptions): string {
  const reading = Object.keys(text).length > 0 ? { text } : {};
  const files = paths.map((path, k) => ({
    ...(served[k] ? { name: basename(resolve(path)), url: `files/${k}` } : { url: path }),
    ...(served[k] instanceof ServedFolder && { isListed: true }),
    ...reading,
  }));
  const tag = (name: string, content: string | undefined) =>
    content ? `<meta name="deckle-${name}" content="${escapeHtml(content)}">\n` : "";
  const tags =
    tag("files", files.length > 0 ? JSON.stringify(files) : "") +
    tag("hub", process.env.HF_ENDPOINT);
  const html = readFileSync(new URL("index.html", PAGE), "utf8");
  return html.replace("</head>", () => `${tags}</head>`);
}
