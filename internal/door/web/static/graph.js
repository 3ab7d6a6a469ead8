// @ts-check
// The graph's controls: its pointer, its keys, and the search for a page.
import { Drawing } from "./drawing.js";

/** @typedef {import("./drawing.js").Dot} Dot */

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (element("graph"));
const find = /** @type {HTMLInputElement} */ (element("find"));
const list = element("matches");
const drawing = new Drawing(canvas, await (await fetch("/api/graph")).json());

const addressOf = (/** @type {Dot} */ dot) => "/page/" + dot.path.split("/").map(encodeURIComponent).join("/");
const open = (/** @type {Dot | null} */ dot) => dot && location.assign(addressOf(dot));

element("legend").prepend(...[...drawing.colours].map(([type, colour]) => {
  const key = Object.assign(document.createElement("span"), { className: "key", textContent: type });
  key.style.setProperty("--tone", colour);
  return key;
}));

// The pointer.

/** @type {Map<number, {px: number, py: number}>} Where each finger, or the pressed mouse, last was. */
const grips = new Map();
let travelled = 0;
const placeOf = (/** @type {MouseEvent} */ event) => ({ px: event.offsetX, py: event.offsetY });
const dotAt = (/** @type {PointerEvent} */ event) =>
  drawing.at(event.offsetX, event.offsetY, event.pointerType === "touch" ? 16 : 4);

canvas.addEventListener("pointerdown", (event) => {
  travelled = grips.size > 0 ? Infinity : 0; // a pinch is no tap
  grips.set(event.pointerId, placeOf(event));
  canvas.setPointerCapture(event.pointerId);
});
canvas.addEventListener("pointermove", (event) => {
  const was = grips.get(event.pointerId);
  if (!was) {
    point(dotAt(event));
    return;
  }
  const is = placeOf(event);
  const other = [...grips.values()].find((grip) => grip !== was);
  grips.set(event.pointerId, is);
  if (other) {
    const apart = (/** @type {typeof is} */ grip) => Math.max(1, Math.hypot(grip.px - other.px, grip.py - other.py));
    drawing.zoom(apart(is) / apart(was), other);
  } else {
    travelled += Math.hypot(is.px - was.px, is.py - was.py);
    drawing.move(is.px - was.px, is.py - was.py);
  }
});
canvas.addEventListener("pointerup", (event) => {
  if (grips.delete(event.pointerId) && travelled < 8 && event.button === 0) open(dotAt(event));
});
canvas.addEventListener("pointercancel", (event) => grips.delete(event.pointerId));
canvas.addEventListener("pointerleave", () => point(null));
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const pinch = Math.exp(-event.deltaY / 100); // on a touchpad, which sends it with Ctrl
  drawing.zoom(event.ctrlKey ? pinch : 1.2 ** -Math.sign(event.deltaY), placeOf(event));
}, { passive: false });

/** @param {Dot | null} dot */
function point(dot) {
  if (dot === drawing.pointed) return;
  drawing.pointed = dot;
  canvas.style.cursor = dot ? "pointer" : "";
  drawing.redraw();
}

// The keys and the buttons.

const zoomStep = 1.4;
/** @type {Record<string, () => void>} */
const keys = {
  ArrowLeft: () => drawing.move(60, 0),
  ArrowRight: () => drawing.move(-60, 0),
  ArrowUp: () => drawing.move(0, 60),
  ArrowDown: () => drawing.move(0, -60),
  "+": () => drawing.zoom(zoomStep),
  "=": () => drawing.zoom(zoomStep),
  "-": () => drawing.zoom(1 / zoomStep),
};
canvas.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
});
element("closer").addEventListener("click", keys["+"]);
element("further").addEventListener("click", keys["-"]);

// The search.

/** @type {Dot[]} */
let matches = [];
const fold = (/** @type {string} */ text) =>
  text.toLowerCase().normalize("NFC").replaceAll("ё", "е").replace(/[\s_-]+/g, " ").trim();

/**
 * Ranks a page by its title and its file's name. The lowest is best, and -1 is no match.
 * @param {Dot} dot
 * @param {string} text
 */
function rankOf(dot, text) {
  const title = fold(dot.title);
  const name = fold(dot.path.replace(/^.*\/|\.md$/g, ""));
  const ranks = [title === text, name === text, title.startsWith(text), title.includes(text), name.includes(text)];
  return ranks.indexOf(true);
}

/** @param {Dot | null} dot */
function choose(dot) {
  drawing.choose(dot);
  list.querySelectorAll("button").forEach((button, i) => {
    button.ariaPressed = String(matches[i] === dot);
    if (matches[i] === dot) list.scrollTop = button.offsetTop - list.clientHeight / 2;
  });
}

/** @param {Dot} dot */
function rowOf(dot) {
  const button = Object.assign(document.createElement("button"), { textContent: dot.title, title: dot.path });
  button.addEventListener("click", () => choose(dot));
  const link = Object.assign(document.createElement("a"), { href: addressOf(dot), textContent: list.dataset.open });
  const row = document.createElement("li");
  row.append(button, link);
  return row;
}

function search() {
  const text = fold(find.value);
  const ranked = drawing.dots.map((dot) => ({ dot, rank: text ? rankOf(dot, text) : -1 }));
  matches = ranked.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank).map(({ dot }) => dot);
  drawing.found = text ? new Set(matches) : null;
  list.replaceChildren(...matches.map(rowOf));
  if (text && matches.length === 0) {
    list.append(Object.assign(document.createElement("li"), { className: "empty", textContent: list.dataset.none }));
  }
  choose(matches[0] ?? null);
}

find.addEventListener("input", search);
find.addEventListener("keydown", (event) => {
  if (event.key === "Enter") open(drawing.chosen);
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const next = matches.findIndex((dot) => dot === drawing.chosen) + (event.key === "ArrowDown" ? 1 : -1);
  choose(matches[next] ?? drawing.chosen);
});
search(); // for what was typed while the graph was loading

new ResizeObserver(() => drawing.redraw()).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawing.redraw());
