// A Web Worker that answers each message after that many milliseconds. Unlike the page's timers,
// its own are not slowed while the tab is hidden.

addEventListener("message", ({ data }) => setTimeout(() => postMessage(null), data));
