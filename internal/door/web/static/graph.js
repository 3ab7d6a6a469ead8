// Draws the graph that the server laid out.
"use strict";

(async () => {
  const canvas = document.getElementById("graph");
  const pen = canvas.getContext("2d");
  const { nodes, edges } = await (await fetch("/api/graph")).json();
  const palette = ["#2a9d8f", "#e08a2e", "#5b7fd6", "#c4589b", "#84a32f", "#8d6bd1", "#3aa6d0", "#d1604a"];
  const mostEdges = 6000; // more are a grey blur, and slow to draw

  const counts = new Map();
  for (const node of nodes) counts.set(node.type, (counts.get(node.type) ?? 0) + 1);
  const types = [...counts.keys()].filter(Boolean).sort((a, b) => counts.get(b) - counts.get(a)).slice(0, palette.length);
  for (const node of nodes) Object.assign(node, { colour: palette[types.indexOf(node.type)] ?? "#8a939a", near: [] });
  for (const [from, to] of edges) {
    nodes[from].near.push(nodes[to]);
    nodes[to].near.push(nodes[from]);
  }
  const legend = document.getElementById("legend");
  const firstMark = legend.firstChild;
  types.forEach((type, i) => {
    const key = Object.assign(document.createElement("span"), { className: "key", textContent: type });
    key.style.setProperty("--tone", palette[i]);
    legend.insertBefore(key, firstMark);
  });
  const ranked = [...nodes].sort((a, b) => b.in - a.in);
  const length = ([from, to]) => Math.hypot(nodes[from].x - nodes[to].x, nodes[from].y - nodes[to].y);
  edges.sort((a, b) => length(a) - length(b));

  const view = { x: 0, y: 0, zoom: 1 };
  let chosen = null, found = null, waiting = false;

  function draw() {
    waiting = false;
    const { clientWidth: width, clientHeight: height } = canvas;
    const colour = (name) => getComputedStyle(canvas).getPropertyValue(name);
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const size = Math.min(1.6, Math.max(0.35, 14 / Math.sqrt(nodes.length)) * Math.sqrt(view.zoom));
    for (const node of nodes) {
      node.px = width / 2 + view.x + node.x * view.zoom * width * 0.44;
      node.py = height / 2 + view.y + node.y * view.zoom * height * 0.45;
      node.radius = size * Math.min(12, 2.5 + Math.sqrt(node.in) * 0.9);
      node.seen = node.px > -20 && node.px < width + 20 && node.py > -20 && node.py < height + 20;
    }
    const line = (a, b) => { pen.moveTo(a.px, a.py); pen.lineTo(b.px, b.py); };
    const circle = (node, more) => { pen.beginPath(); pen.arc(node.px, node.py, node.radius + more, 0, 2 * Math.PI); };

    pen.strokeStyle = colour("--quiet");
    pen.globalAlpha = edges.length > 500 ? 0.13 : 0.35;
    let drawn = 0;
    for (const [from, to] of edges) {
      if (!nodes[from].seen && !nodes[to].seen) continue;
      pen.beginPath();
      line(nodes[from], nodes[to]);
      pen.stroke();
      if (++drawn === mostEdges) break;
    }
    const lit = chosen ? new Set([chosen, ...chosen.near]) : found;
    if (chosen) {
      pen.globalAlpha = 0.7;
      pen.strokeStyle = colour("--accent");
      pen.beginPath();
      for (const other of chosen.near) line(chosen, other);
      pen.stroke();
    }
    const [ink, bad] = [colour("--ink"), colour("--bad")];
    for (const node of ranked.toReversed()) {
      if (!node.seen) continue;
      pen.globalAlpha = !lit || lit.has(node) ? 1 : 0.15;
      pen.fillStyle = node.colour;
      circle(node, 0);
      pen.fill();
      if (node.hub || node.orphan) {
        pen.strokeStyle = node.hub ? ink : bad;
        pen.lineWidth = node.hub ? 2 : Math.min(1, size);
        pen.setLineDash(node.hub ? [] : [2, 2]);
        circle(node, node.hub ? 2 : 2 * size);
        pen.stroke();
      }
    }
    label([...(chosen ? [chosen] : []), ...ranked.filter((node) => node.seen && (!lit || lit.has(node))).slice(0, 80)], colour, width);
    canvas.dataset.drawn = nodes.length;
  }

  // label names the most linked pages first, and skips a name that would cover another.
  function label(wanted, colour, width) {
    const taken = [];
    pen.setLineDash([]);
    Object.assign(pen, { globalAlpha: 1, font: "12px system-ui, sans-serif", lineWidth: 3, lineJoin: "round", fillStyle: colour("--ink"), strokeStyle: colour("--card") });
    for (const node of wanted) {
      const text = node.title.length > 32 ? node.title.slice(0, 31) + "…" : node.title;
      const box = { width: pen.measureText(text).width, y: node.py + node.radius + 15 };
      box.x = Math.max(0, Math.min(node.px - box.width / 2, width - box.width));
      if (taken.some((t) => box.x < t.x + t.width + 8 && t.x < box.x + box.width + 8 && Math.abs(t.y - box.y) < 18)) continue;
      if (taken.push(box) > 30) break;
      pen.strokeText(text, box.x, box.y);
      pen.fillText(text, box.x, box.y);
    }
  }

  function redraw() {
    if (!waiting) requestAnimationFrame(draw);
    waiting = true;
  }
  function zoom(factor, x = 0, y = 0) {
    factor = Math.min(60, Math.max(0.5, view.zoom * factor)) / view.zoom;
    Object.assign(view, { zoom: view.zoom * factor, x: x + (view.x - x) * factor, y: y + (view.y - y) * factor });
    redraw();
  }
  function move(x, y) {
    view.x += x;
    view.y += y;
    redraw();
  }
  const at = (event) => ranked.find((node) => Math.hypot(node.px - event.offsetX, node.py - event.offsetY) < node.radius + 4) ?? null;
  const open = (node) => node && location.assign("/page/" + node.path.split("/").map(encodeURIComponent).join("/"));

  let grip = null;
  canvas.addEventListener("pointerdown", (event) => { grip = { x: event.clientX, y: event.clientY, moved: 0 }; });
  canvas.addEventListener("pointermove", (event) => {
    if (grip && event.buttons) {
      const [x, y] = [event.clientX - grip.x, event.clientY - grip.y];
      grip = { x: event.clientX, y: event.clientY, moved: grip.moved + Math.hypot(x, y) };
      move(x, y);
    } else if (at(event) !== chosen) {
      chosen = at(event);
      canvas.style.cursor = chosen ? "pointer" : "";
      redraw();
    }
  });
  canvas.addEventListener("click", (event) => grip?.moved < 5 && open(at(event)));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2);
  }, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    const shift = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
    const factor = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !shift && !factor) return;
    event.preventDefault();
    if (shift) move(...shift);
    else zoom(factor);
  });
  document.getElementById("closer").addEventListener("click", () => zoom(1.4));
  document.getElementById("further").addEventListener("click", () => zoom(1 / 1.4));
  const find = document.getElementById("find");
  find.addEventListener("input", () => {
    const text = find.value.trim().toLowerCase();
    found = text ? new Set(ranked.filter((node) => node.title.toLowerCase().includes(text))) : null;
    redraw();
  });
  find.addEventListener("keydown", (event) => event.key === "Enter" && open([...(found ?? [])][0]));
  new ResizeObserver(redraw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
})();
