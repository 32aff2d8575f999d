// Keeps the static site for use offline, and takes screenshots from Android's share sheet. The engine
// and the networks are kept by downloads.js.

/** @typedef {Event & {request: Request, waitUntil(work: Promise<unknown>): void, respondWith(reply: Promise<Response>): void}} WorkerEvent */

/** Several sites may share one origin. */
const CACHE = `drop7 ${location.pathname}`;
/** On a bad connection, the kept copy is used after this many milliseconds. */
const PATIENCE = 3000;

async function keepEverything() {
  const { small } = await (await fetch("files.json", { cache: "no-cache" })).json();
  await (await caches.open(CACHE)).addAll(["./", "files.json", ...small]);
}

/** @param {Request} request */
async function newestOrKept(request) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(request, { ignoreSearch: true });
  const newest = fetch(request).then((response) => {
    if (response.ok) cache.put(request.url.split(/[?#]/)[0], response.clone());
    return response.ok ? response : kept ?? response;
  });
  if (!kept) return newest;
  return Promise.race([newest.catch(() => kept), new Promise((resolve) => setTimeout(resolve, PATIENCE, kept))]);
}

/** @param {Request} request */
async function takeShared(request) {
  const picture = (await request.formData()).get("picture");
  if (picture instanceof File) await (await caches.open("drop7-shared")).put("shared", new Response(picture));
  return Response.redirect("./?shared#advise", 303);
}

addEventListener("install", (event) => /** @type {WorkerEvent} */ (event).waitUntil(keepEverything()));

addEventListener("fetch", (untyped) => {
  const event = /** @type {WorkerEvent} */ (untyped);
  const { pathname } = new URL(event.request.url);
  if (event.request.method === "POST" && pathname.endsWith("/share")) event.respondWith(takeShared(event.request));
  else if (event.request.method === "GET" && !pathname.endsWith(".bin")) event.respondWith(newestOrKept(event.request));
});
