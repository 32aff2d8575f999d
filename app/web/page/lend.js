// Lends this device's cores to the worker that served the page.

import { byId, field, grouped, numberIn, report } from "./dom.js";
import { download } from "./downloads.js";
import { EngineThread } from "./engine-thread.js";
import { CORES, DEFAULT_THREADS, Pool } from "./pool.js";

/** @typedef {import("./pool.js").Job & {stream: number, work: string}} Job */

/** The worker pings every second, so this many milliseconds of silence mean that one end slept. */
const SILENCE = 5000;
const RECONNECT_AFTER = 1000;
/** @type {{signature: string, moves_per_second: number} | undefined} */
let about;
/** @type {WebSocket | null} */
let socket = null;
let pool = new Pool(0);
let isOn = false;
let workerName = "";
let lastHeard = 0;
/** @type {Map<number, Job>} */
const jobs = new Map();
const done = { inAll: 0, recently: 0, since: 0, work: "" };

/** @param {object} message */
const send = (message) => socket?.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));

/** @param {string} text */
const say = (text) => byId("state").textContent = text;

function showWork() {
  const now = performance.now();
  const rate = done.recently / (now - done.since) * 1000;
  say(
    done.work ? `Working on ${done.work} for ${workerName}.` : `Ready. ${workerName} has no work just now.`,
  );
  byId("rate").textContent = `${rate.toFixed(1)} tasks a second, and ${grouped(done.inAll)} in all.`;
  Object.assign(done, { recently: 0, since: now, work: "" });
}

/** @param {{stream: number, work: string, mode: string | null, network: string | null, message: string}} order */
function beginJob({ network: hash, ...job }) {
  /** @type {Promise<ArrayBuffer> | undefined} */
  let file;
  const network = () =>
    file ??= fetch(`network/${hash}`).then((reply) =>
      reply.ok ? reply.arrayBuffer() : Promise.reject(new Error("The job's network could not be fetched."))
    );
  jobs.set(job.stream, { ...job, network: hash ? network : undefined });
}

/** @param {{stream: number, id: string, message: string}} order */
function beginTask({ stream, id, message }) {
  const job = /** @type {Job} */ (jobs.get(stream));
  pool.submit({
    job,
    id,
    message,
    onBeat() {
      done.work = job.work;
      send({ kind: "beat", stream });
    },
    onResult(result) {
      done.work = job.work;
      done.inAll++;
      done.recently++;
      send({ kind: "result", stream, message: result });
    },
    onFailure(error) {
      // Leaving gives every task back.
      report(error);
      socket?.close();
    },
  });
}

/** @param {MessageEvent<string>} event */
function obey({ data }) {
  const order = JSON.parse(data);
  const isOfStream = (/** @type {import("./pool.js").Task} */ task) =>
    /** @type {Job} */ (task.job).stream === order.stream;
  lastHeard = performance.now();
  switch (order.kind) {
    case "welcome":
      workerName = order.name;
      byId("error").textContent = "";
      return showWork();
    case "job":
      return beginJob(order);
    case "task":
      return beginTask(order);
    case "cancel":
      return pool.cancel((task) => isOfStream(task) && order.ids.includes(task.id));
    case "end":
      jobs.delete(order.stream);
      return pool.cancel(isOfStream);
    case "ping":
      send({ kind: "pong" });
      return showWork();
    case "refused":
      stop();
      return report(order.why);
  }
}

function hangUp() {
  if (socket) socket.onclose = socket.onmessage = null;
  socket?.close();
  socket = null;
  jobs.clear();
  pool.cancel(() => true);
}

function connect() {
  hangUp();
  if (!isOn || !about) return;
  const threads = numberIn("cores");
  if (threads !== pool.size) {
    pool.stop();
    pool = new Pool(threads);
  }
  lastHeard = performance.now();
  const own = socket = new WebSocket(new URL("lend", location.href).href.replace(/^http/, "ws"));
  own.onopen = () => send({ kind: "hello", name: field("name").value, threads, ...about });
  own.onmessage = obey;
  own.onclose = () => {
    hangUp();
    say("The worker is out of reach. Trying again…");
    setTimeout(() => socket || connect(), RECONNECT_AFTER);
  };
}

async function start() {
  isOn = true;
  byId("switch").textContent = "Stop";
  byId("error").textContent = "";
  say("Starting…");
  // It needs HTTPS, so on most home networks the screen has to be kept on by hand.
  navigator.wakeLock?.request().catch(() => {});
  const probe = new EngineThread();
  try {
    [about] = await Promise.all([about ?? probe.call("about", null), download("hardcore.bin")]);
    connect();
  } catch (error) {
    stop();
    report(error);
  } finally {
    probe.stop();
  }
}

function stop() {
  isOn = false;
  hangUp();
  pool.stop();
  byId("switch").textContent = "Start";
  byId("rate").textContent = "";
  say("Stopped.");
}

let lastTick = Date.now();
function tick() {
  const seconds = Math.round((Date.now() - lastTick) / 1000);
  lastTick = Date.now();
  const isSilent = performance.now() - lastHeard > SILENCE;
  // A hidden tab's timers are slow, but the tab is not paused while it still hears the worker.
  if (isOn && seconds * 1000 > SILENCE && (!document.hidden || isSilent)) {
    byId("paused").textContent =
      `The browser paused this page for ${seconds} s, and it has rejoined. It pauses when the screen locks.`;
  }
  if (socket?.readyState === WebSocket.CONNECTING && isSilent) {
    say(
      "The worker has not answered. Trying again… In Safari, open the .local link that the worker printed, " +
        "or turn off iCloud Private Relay for this network.",
    );
  }
  // A socket that died while the page was paused may never say so.
  if (socket && isSilent) connect();
}

const system = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"].find((name) =>
  navigator.userAgent.includes(name)
);
// The number tells two such devices apart.
field("name").value = `${system ?? "Browser"} ${10 + Math.floor(Math.random() * 90)}`;
Object.assign(field("cores"), { max: CORES, value: DEFAULT_THREADS });
const showCores = () => byId("core-count").textContent = `${field("cores").value} of ${CORES}`;
showCores();
field("cores").addEventListener("input", showCores);
for (const id of ["cores", "name"]) field(id).addEventListener("change", connect);
byId("switch").addEventListener("click", () => (isOn ? stop() : start()));
// Until now, a tap would have done nothing and a typed name would have been lost.
for (const id of ["switch", "cores", "name"]) field(id).disabled = false;
setInterval(tick, 1000);
