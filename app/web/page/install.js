// Makes the page able to go on by itself: offline as a static site, or if its server goes away.

import { isStatic } from "./api.js";
import { make } from "./dom.js";
import { enqueue, game, onRefresh } from "./game.js";
import { prepare } from "./local.js";
import { usePicture } from "./picture.js";

/** Long enough for the first advice to have the connection to itself. */
const DELAY = 1500;
const prepared = new Set();

onRefresh(() => {
  const { mode } = game.session;
  if (prepared.has(mode)) return;
  prepared.add(mode);
  setTimeout(async () => {
    await prepare(mode);
    if (isStatic) await prepare(mode === "hardcore" ? "normal" : "hardcore");
  }, DELAY);
});

/** Takes the screenshot that the service worker was handed by the share sheet. */
export async function useSharedPicture() {
  if (!new URLSearchParams(location.search).has("shared")) return;
  history.replaceState(null, "", location.pathname + location.hash);
  const inbox = await caches.open("drop7-shared");
  const picture = await (await inbox.match("shared"))?.blob();
  await inbox.delete("shared");
  if (picture) enqueue(() => usePicture(new File([picture], "shared", { type: picture.type })));
}

if (isStatic) {
  document.head.append(make("link", { rel: "manifest", href: "manifest.webmanifest" }));
  // Only HTTPS and loopback have service workers. Elsewhere the page works, but not offline.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}
