// @ts-check
// Search as you type, and its keys. Every page but the graph works without scripts.

const query = /** @type {HTMLInputElement | null} */ (document.getElementById("query"));
const results = /** @type {HTMLElement} */ (document.getElementById("results"));

/** @type {Record<string, number>} */
const steps = { ArrowDown: 1, ArrowUp: -1 };

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
  if (event.key === "/" && !isTyping) {
    event.preventDefault();
    if (query) query.focus();
    else location.assign("/search");
  }
  if (query && steps[event.key]) {
    event.preventDefault();
    const stops = [query, ...results.querySelectorAll("a")];
    stops[stops.findIndex((stop) => stop === document.activeElement) + steps[event.key]]?.focus();
  }
});

/** @type {AbortController | undefined} */
let running;

/** @param {string} text */
async function search(text) {
  running?.abort();
  const { signal } = (running = new AbortController());
  const address = "/search?q=" + encodeURIComponent(text);
  try {
    const answer = await fetch(address + "&part", { signal });
    results.innerHTML = await answer.text(); // the server's own template, escaped there
    history.replaceState(null, "", address);
  } catch {
    if (!signal.aborted) results.textContent = results.dataset.offline ?? "";
  }
}

let timer = 0;
query?.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(() => search(query.value), 100);
});
