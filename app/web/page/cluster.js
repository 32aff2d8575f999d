// The machines at work: their count in the header, and their details and the progress log in a sheet.

import { call, hasServer } from "./api.js";
import { byId, counted, grouped, make } from "./dom.js";
import { sheet } from "./sheets.js";

/**
 * @typedef {{name?: string, address?: string, threads?: number, kernel?: string, moves_per_second?: number,
 *   round_trip_ms?: number, trouble?: string | null, remedy?: string | null, tasks: number}} Machine
 */

/** Seconds between two looks at the cluster while its sheet is closed. */
const IDLE_SECONDS = 15;

/** @param {Machine} machine */
const isAtWork = (machine) => Boolean(machine.threads) && !machine.trouble;

/**
 * @param {Machine} machine
 * @param {number} allTasks
 */
function card(machine, allTasks) {
  const facts = [
    machine.address,
    machine.kernel && `${machine.threads} × ${machine.kernel}`,
    machine.moves_per_second && `${grouped(machine.moves_per_second / 1e6)} million moves/s a thread`,
    machine.round_trip_ms && `${machine.round_trip_ms.toFixed(1)} ms away`,
  ];
  const item = make("li");
  item.append(make("b", machine.name ?? machine.address), make("span", facts.filter(Boolean).join(" · ")));
  if (machine.trouble) {
    item.append(make("span", `⚠︎ ${machine.trouble.replace("_", " ")}: ${machine.remedy}`));
  } else {
    const share = machine.tasks / Math.max(allTasks, 1);
    const bar = make("progress", { value: share, ariaLabel: "Share of the work" });
    item.append(bar, make("span", `${grouped(100 * share)}% of the work, ${grouped(machine.tasks)} tasks`));
  }
  return item;
}

/** @returns {Promise<{local: Machine, workers: Machine[], log: {time: number, text: string}[]}>} */
const status = () => call("cluster");

/** The machines that take tasks, in a few words. */
export async function machinesAtWork() {
  const { local, workers } = await status();
  const machines = [{ name: "this machine", ...local }, ...workers].filter(isAtWork);
  return machines.map((own) => `${own.name} (${grouped(own.tasks)} tasks)`).join(", ");
}

export const hasWorkers = async () => hasServer() && (await status()).workers.some(isAtWork);

async function showCluster() {
  try {
    const { local, workers, log } = await status();
    const machines = [{ name: "This machine", ...local }, ...workers];
    const allTasks = machines.reduce((sum, machine) => sum + machine.tasks, 0);
    byId("machines").replaceChildren(...machines.map((machine) => card(machine, allTasks)));
    const count = machines.filter(isAtWork).length;
    const troubles = workers.filter((own) => own.trouble).length;
    byId("cluster-status").textContent = String(count);
    byId("cluster-status").classList.toggle("troubled", troubles > 0 || !hasServer());
    byId("cluster-status").ariaLabel = byId("cluster-status").title = `Cluster: ${counted(count, "machine")} at work${
      troubles ? `, and ${troubles} in trouble` : ""
    }`;
    byId("lonely").hidden = workers.length > 0;
    const lines = log.map(({ time, text }) => `${new Date(time).toLocaleTimeString()} ${text}`);
    byId("log").replaceChildren(...(lines.length ? lines : ["No searches yet."]).map((line) => make("li", line)));
  } catch (error) {
    byId("machines").replaceChildren(make("li", /** @type {Error} */ (error).message));
  }
}

if (hasServer()) {
  let seconds = 0;
  showCluster();
  sheet("cluster").addEventListener("opening", showCluster);
  setInterval(
    () => !document.hidden && (sheet("cluster").open || ++seconds % IDLE_SECONDS === 0) && showCluster(),
    1000,
  );
}
