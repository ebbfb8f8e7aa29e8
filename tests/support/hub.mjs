// A stand-in for the Hugging Face Hub, which answers as `huggingface_hub` expects it to.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { answerRange, listen } from "./server.mjs";

const CORS = {
  "access-control-allow-origin": "*",
  "access-control-allow-headers": "authorization, range",
  "access-control-expose-headers": "content-range, link, ratelimit",
};
const TREE = /^\/api\/datasets\/([^/]+\/[^/]+)\/tree\/([^/]+)(?:\/(.*))?$/;
const FILE = /^\/datasets\/([^/]+\/[^/]+)\/resolve\/([^/]+)\/(.*)$/;

/**
 * Serves a folder as the dataset `owner/name`, which was once called `owner/old`. As the Hub does,
 * it lists files in pages, and redirects to another origin for all but small text.
 *
 * Gives `{ url, requests, close }`. `url` is the option `hub`, and each request is noted with its
 * `server` ("hub" or "cdn"), `path` and `authorization`.
 *
 * @param {string} folder
 * @param {object} [options]
 * @param {string} [options.token] makes the dataset private
 * @param {Record<string, string>} [options.revisions] the folder of each revision but `main`
 * @param {number} [options.pageSize]
 * @param {(request, response) => unknown} [options.intercept] answers first, if it gives anything
 */
export async function serveHub(folder, { token, revisions, pageSize = 3, intercept } = {}) {
  const folders = { main: folder, ...revisions };
  const requests = [];
  const serve = (server, answer) =>
    listen((request, response) => {
      response.setHeaders(new Map(Object.entries(CORS)));
      if (request.method === "OPTIONS") return response.writeHead(204).end();
      const url = new URL(request.url, `http://${request.headers.host}`);
      requests.push({ server, path: url.pathname, authorization: request.headers.authorization });
      return intercept?.(request, response) || answer(url, request, response);
    });

  const cdn = await serve("cdn", (url, request, response) => {
    const bytes = readFileSync(
      join(folders[url.searchParams.get("revision")], url.searchParams.get("path")),
    );
    answerRange(request, response, { bytes });
  });
  const hub = await serve("hub", (url, request, response) => {
    const route = TREE.exec(url.pathname) ?? FILE.exec(url.pathname) ?? [];
    const [repository, revision, path] = [1, 2, 3].map((at) => decodeURIComponent(route[at] ?? ""));
    if (repository === "owner/old") {
      return response.writeHead(307, { location: request.url.replace("/old/", "/name/") }).end();
    }
    const isAllowed = !token || request.headers.authorization === `Bearer ${token}`;
    if (repository !== "owner/name" || !isAllowed) return response.writeHead(401).end();
    const place = folders[revision] && join(folders[revision], path);
    const isListing = TREE.test(url.pathname);
    if (!place || !existsSync(place) || statSync(place).isDirectory() !== isListing) {
      return response.writeHead(404).end();
    }
    if (isListing) return answerPage(entries(folders[revision], path), url, response, pageSize);
    if (/\.(md|json)$/.test(path))
      return answerRange(request, response, { bytes: readFileSync(place) });
    const location = `${cdn.url}blob?${new URLSearchParams({ revision, path })}`;
    return response.writeHead(302, { location }).end();
  });
  const close = () => {
    hub.close();
    cdn.close();
  };
  return { url: hub.url.slice(0, -1), requests, close };
}

function entries(root, folder) {
  return readdirSync(join(root, folder), { recursive: true }).map((name) => {
    const path = join(folder, name);
    const stats = statSync(join(root, path));
    return stats.isDirectory()
      ? { type: "directory", size: 0, path }
      : { type: "file", size: stats.size, path };
  });
}

function answerPage(all, url, response, pageSize) {
  const start = Number(url.searchParams.get("cursor"));
  if (start + pageSize < all.length) {
    url.searchParams.set("cursor", start + pageSize);
    response.setHeader("link", `<${url}>; rel="next"`);
  }
  response.writeHead(200, { "content-type": "application/json" });
  response.end(JSON.stringify(all.slice(start, start + pageSize)));
}
