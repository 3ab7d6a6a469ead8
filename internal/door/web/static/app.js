// Search as you type, and its keys. Every page works without this script.
"use strict";

const query = document.getElementById("query");
const results = document.getElementById("results");

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    if (query) query.focus();
    else location.assign("/search");
  }
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (query && step) {
    event.preventDefault();
    const stops = [query, ...results.querySelectorAll("a")];
    stops[stops.indexOf(document.activeElement) + step]?.focus();
  }
});

let timer, running;
query?.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(async () => {
    running?.abort();
    running = new AbortController();
    const address = "/search?q=" + encodeURIComponent(query.value);
    try {
      const answer = await fetch(address + "&part", { signal: running.signal });
      results.innerHTML = await answer.text(); // the server's own template, escaped there
      history.replaceState(null, "", address);
    } catch (error) {
      if (error.name !== "AbortError") results.textContent = error.message;
    }
  }, 100);
});
