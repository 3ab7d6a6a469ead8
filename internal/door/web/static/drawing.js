// @ts-check
// Draws the graph that the server laid out.

/**
 * A page as the server sends it, at a place in the unit circle.
 * @typedef {{path: string, title: string, type: string, in: number, x: number, y: number, hub?: boolean, orphan?: boolean}} Page
 */
/**
 * A page as it is drawn, at a place on the canvas.
 * @typedef {Page & {colour: string, near: Dot[], px: number, py: number, radius: number, isSeen: boolean}} Dot
 */

const palette = ["#2a9d8f", "#e08a2e", "#5b7fd6", "#c4589b", "#84a32f", "#8d6bd1", "#3aa6d0", "#d1604a"];
const mostEdges = 6000; // more are a grey blur, and slow to draw
const spread = { x: 0.44, y: 0.45 }; // of the canvas, from its middle

export class Drawing {
  view = { x: 0, y: 0, zoom: 1 };
  /** @type {Dot | null} The one under the pointer. */
  pointed = null;
  /** @type {Dot | null} The match that the view has moved to. */
  chosen = null;
  /** @type {Set<Dot> | null} */
  found = null;
  isWaiting = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{nodes: Page[], edges: [number, number][]}} graph
   */
  constructor(canvas, { nodes, edges }) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const counts = /** @type {Map<string, number>} */ (new Map());
    for (const { type } of nodes) if (type) counts.set(type, (counts.get(type) ?? 0) + 1);
    const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, palette.length);
    this.colours = new Map(commonest.map(([type], i) => [type, palette[i]]));
    /** @type {Dot[]} */
    const dots = nodes.map((page) => (
      { ...page, colour: this.colours.get(page.type) ?? "#8a939a", near: [], px: 0, py: 0, radius: 0, isSeen: false }));
    this.edges = edges.map(([from, to]) => [dots[from], dots[to]]);
    for (const [from, to] of this.edges) {
      from.near.push(to);
      to.near.push(from);
    }
    const length = (/** @type {Dot[]} */ [a, b]) => Math.hypot(a.x - b.x, a.y - b.y);
    this.edges.sort((a, b) => length(a) - length(b));
    /** The most linked come first. */
    this.dots = dots.sort((a, b) => b.in - a.in);
  }

  redraw() {
    if (!this.isWaiting) requestAnimationFrame(() => this.draw());
    this.isWaiting = true;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  move(x, y) {
    this.view.x += x;
    this.view.y += y;
    this.redraw();
  }

  /**
   * Keeps a place on the canvas where it is: the one given, the chosen page, or else the middle.
   * @param {number} factor
   * @param {{px: number, py: number} | null} around
   */
  zoom(factor, around = this.chosen?.isSeen ? this.chosen : null) {
    const { view, canvas } = this;
    const x = around ? around.px - canvas.clientWidth / 2 : 0;
    const y = around ? around.py - canvas.clientHeight / 2 : 0;
    factor = Math.min(60, Math.max(0.5, view.zoom * factor)) / view.zoom;
    this.view = { zoom: view.zoom * factor, x: x + (view.x - x) * factor, y: y + (view.y - y) * factor };
    this.redraw();
  }

  /** @param {Dot | null} dot */
  choose(dot) {
    this.chosen = dot;
    this.pointed = null;
    if (dot) {
      this.view.x = -dot.x * this.view.zoom * this.canvas.clientWidth * spread.x;
      this.view.y = -dot.y * this.view.zoom * this.canvas.clientHeight * spread.y;
    }
    this.redraw();
  }

  /**
   * Returns the page that a pointer means: the chosen one, a found one, or else the nearest.
   * @param {number} x
   * @param {number} y
   * @param {number} reach
   * @returns {Dot | null}
   */
  at(x, y, reach) {
    const distance = (/** @type {Dot} */ dot) => Math.hypot(dot.px - x, dot.py - y);
    const near = this.dots.filter((dot) => distance(dot) < dot.radius + reach).sort((a, b) => distance(a) - distance(b));
    return near.find((dot) => dot === this.chosen) ?? near.find((dot) => this.found?.has(dot)) ?? near[0] ?? null;
  }

  /** @param {string} name */
  colour(name) { return getComputedStyle(this.canvas).getPropertyValue(name); }

  draw() {
    this.isWaiting = false;
    const { canvas, view, dots } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    const size = Math.min(1.6, Math.max(0.35, 14 / Math.sqrt(dots.length)) * Math.sqrt(view.zoom));
    for (const dot of dots) {
      dot.px = width / 2 + view.x + dot.x * view.zoom * width * spread.x;
      dot.py = height / 2 + view.y + dot.y * view.zoom * height * spread.y;
      dot.radius = size * Math.min(12, 2.5 + Math.sqrt(dot.in) * 0.9);
      dot.isSeen = dot.px > -20 && dot.px < width + 20 && dot.py > -20 && dot.py < height + 20;
    }
    const lit = this.pointed ? new Set([this.pointed, ...this.pointed.near]) : this.found;
    const foremost = this.pointed ?? this.chosen;
    this.drawEdges(foremost);
    this.drawDots(lit, size);
    const named = dots.filter((dot) => dot.isSeen && (!lit || lit.has(dot))).slice(0, 80);
    this.drawNames(foremost?.isSeen ? [foremost, ...named] : named);
    canvas.dataset.drawn = String(dots.length);
    canvas.dataset.zoom = String(view.zoom);
  }

  /** @param {Dot | null} foremost */
  drawEdges(foremost) {
    const { pen } = this;
    const line = (/** @type {Dot} */ from, /** @type {Dot} */ to) => {
      pen.beginPath();
      pen.moveTo(from.px, from.py);
      pen.lineTo(to.px, to.py);
      pen.stroke();
    };
    pen.strokeStyle = this.colour("--quiet");
    pen.globalAlpha = this.edges.length > 500 ? 0.13 : 0.35;
    for (const [from, to] of this.edges.filter(([a, b]) => a.isSeen || b.isSeen).slice(0, mostEdges)) line(from, to);
    pen.strokeStyle = this.colour("--accent");
    pen.globalAlpha = 0.7;
    foremost?.near.forEach((other) => line(foremost, other));
  }

  /**
   * @param {Set<Dot> | null} lit
   * @param {number} size
   */
  drawDots(lit, size) {
    const { pen } = this;
    const [ink, bad] = [this.colour("--ink"), this.colour("--bad")];
    const circle = (/** @type {Dot} */ dot, /** @type {number} */ more) => {
      pen.beginPath();
      pen.arc(dot.px, dot.py, dot.radius + more, 0, 2 * Math.PI);
    };
    for (const dot of this.dots.filter((each) => each.isSeen).reverse()) {
      pen.globalAlpha = !lit || lit.has(dot) ? 1 : 0.15;
      pen.fillStyle = dot.colour;
      circle(dot, 0);
      pen.fill();
      if (dot.hub || dot.orphan) {
        pen.strokeStyle = dot.hub ? ink : bad;
        pen.lineWidth = dot.hub ? 2 : Math.min(1, size);
        pen.setLineDash(dot.hub ? [] : [2, 2]);
        circle(dot, dot.hub ? 2 : 2 * size);
        pen.stroke();
      }
    }
    pen.setLineDash([]);
    if (this.chosen) {
      Object.assign(pen, { globalAlpha: 1, lineWidth: 3, strokeStyle: this.colour("--warm") });
      circle(this.chosen, 5);
      pen.stroke();
    }
  }

  /**
   * Skips a name that would cover an earlier one.
   * @param {Dot[]} wanted
   */
  drawNames(wanted) {
    const { pen } = this;
    /** @type {{x: number, y: number, width: number}[]} */
    const taken = [];
    Object.assign(pen, { globalAlpha: 1, font: "12px system-ui, sans-serif", lineWidth: 3, lineJoin: "round" });
    Object.assign(pen, { fillStyle: this.colour("--ink"), strokeStyle: this.colour("--card") });
    for (const dot of wanted) {
      const text = dot.title.length > 32 ? dot.title.slice(0, 31) + "…" : dot.title;
      const { width } = pen.measureText(text);
      const x = Math.max(0, Math.min(dot.px - width / 2, this.canvas.clientWidth - width));
      const y = dot.py + dot.radius + 17;
      if (taken.some((box) => x < box.x + box.width + 8 && box.x < x + width + 8 && Math.abs(box.y - y) < 18)) continue;
      if (taken.push({ x, y, width }) > 30) break;
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    }
  }
}
