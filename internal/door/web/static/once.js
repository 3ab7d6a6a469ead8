// @ts-check
// Makes one action of a double click. Its second half may come before the next page, or on it,
// where another button now stands under the pointer. So this runs before any button is drawn.
"use strict";

/** @typedef {{x: number, y: number, at: number}} Press */

const doubleClickTime = 1200; // in milliseconds
const doubleClickReach = 12; // in pixels

/** @type {Press | null} The click that sent the last form. */
let lastPress = JSON.parse(sessionStorage.getItem("press") ?? "null");
let isSending = false;

/** @param {MouseEvent} event */
function repeatsLastPress(event) {
  if (!lastPress || event.detail === 0) return false; // which is a key
  const isNear = Math.hypot(event.clientX - lastPress.x, event.clientY - lastPress.y) < doubleClickReach;
  return isNear && (event.detail > 1 || Date.now() - lastPress.at < doubleClickTime);
}

document.addEventListener("click", (event) => {
  if (repeatsLastPress(event)) {
    event.preventDefault();
  } else if (event.target instanceof Element && event.target.closest("form[method=post] button")) {
    lastPress = { x: event.clientX, y: event.clientY, at: Date.now() };
    sessionStorage.setItem("press", JSON.stringify(lastPress));
  }
}, { capture: true });

document.addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement) || event.target.method !== "post") return;
  if (isSending) event.preventDefault();
  isSending = true;
});

addEventListener("pageshow", () => { isSending = false; });
