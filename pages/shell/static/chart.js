// What the other files of this folder share. They are joined in the order of their names, as one module.

const plotly = new Promise((resolve) => {
  if (window.MdsPlotly) resolve(window.MdsPlotly);
  else window.addEventListener("mds-plotly", () => resolve(window.MdsPlotly), { once: true });
});

function element(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Labels belong to the scene in 3D.
function labelsOf(layout) {
  return (layout.scene ?? layout).annotations ?? [];
}

// Timers by name: starting one again puts it off.
class Timers {
  running = {};

  later(name, act, delay = 150) {
    clearTimeout(this.running[name]);
    this.running[name] = setTimeout(act, delay);
  }

  stop() {
    Object.values(this.running).forEach(clearTimeout);
  }
}
// All that reads Plotly's private fields. Check these when Plotly is upgraded.

const internals = {
  // Their arrays are decoded, unlike those of `plot.data`.
  hiddenTraces: (plot) => plot._fullData.filter((trace) => trace.visible === "legendonly"),

  zoom: (plot) => [...plot._fullLayout.xaxis.range, ...plot._fullLayout.yaxis.range],

  // Where the camera is now. The layout has where it was when Plotly last announced it.
  camera(plot) {
    const camera = plot._fullLayout.scene?._scene.getCamera();
    return camera && ["eye", "center", "up"].flatMap((name) => [..."xyz"].map((axis) => camera[name][axis]));
  },
};
// The page's colours, which only the browser knows. Python draws for white.

function themeOf(root) {
  const style = getComputedStyle(root);
  const [ink, paper] = ["--st-text-color", "--st-background-color"].map((name) => style.getPropertyValue(name).trim());
  return { ink, paper };
}

function applyTheme(layout, { ink, paper }) {
  layout.paper_bgcolor = paper;
  layout.font.color = ink;
  for (const label of labelsOf(layout)) {
    if (label.bgcolor) label.bgcolor = `${paper}cc`;
  }
}
// A figure as a file. `file` has its name, and may have a PNG's scale and resolution and an SVG's physical size.

// A PNG's signature and header chunk, after which its resolution goes.
const PNG_HEADER = 33;

async function imageOf(figure, format, scale = 1) {
  // WebGL dots would go into an SVG as a picture.
  const data = figure.data.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));
  const { width, height } = figure.layout;
  return (await plotly).toImage({ data, layout: figure.layout }, { format, width, height, scale, imageDataOnly: true });
}

async function save(figure, format, file) {
  const image = await imageOf(figure, format, format === "png" ? (file.scale ?? 4) : 1);
  const parts = format === "png" ? pngParts(image, file.resolution ?? "") : [svgText(image, file.sides)];
  const href = URL.createObjectURL(new Blob(parts, { type: format === "png" ? "image/png" : "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: `${file.name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function pngParts(image, resolution) {
  const [png, chunk] = [image, resolution].map((text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)));
  return [png.subarray(0, PNG_HEADER), chunk, png.subarray(PNG_HEADER)];
}

function svgText(image, sides) {
  return sides ? image.replace(/width="[\d.]+" height="[\d.]+"/, sides) : image;
}
// The buttons over a chart.

const TOOLS = { zoom: "Zoom", pan: "Pan", lasso: "Lasso" };

function drawToolbar(chart) {
  const { toolbar, data } = chart;
  const button = (textContent, title, onclick) => element(toolbar, "button", { textContent, title, onclick });
  toolbar.replaceChildren();
  if (data.is_map) {
    for (const [tool, text] of chart.is3d ? [] : Object.entries(TOOLS)) {
      if (tool === "lasso" && !data.is_editable) continue;
      button(text, `Drag to ${tool}`, () => chart.choose(tool)).ariaPressed = tool === chart.tool;
    }
    button("Reset view", "Show the whole map", () => chart.gestures.reset());
  }
  if (data.is_map && data.is_editable) {
    button("Picture", "Download this map for a slide or a journal", () => chart.send("picture", true));
    return;
  }
  const download = (format) => {
    const figure = JSON.parse(chart.data.figure);
    figure.layout.width = chart.root.clientWidth;
    save(figure, format, { name: data.name });
  };
  button("PNG", "Download this figure at high resolution", () => download("png"));
  button("SVG", "Download this figure as vectors", () => download("svg"));
}
// Tells Python of clicks, lassos, zooms, camera moves, hidden groups and dragged labels.

class Gestures {
  // When the last change of view was made. Python sends it back with the figure that shows it.
  stamp = 0;
  pending = {};
  press = null;

  constructor(chart, signal) {
    Object.assign(this, { chart, plot: chart.plot });
    const options = { capture: true, signal };
    this.plot.addEventListener("pointerdown", (event) => this.pressed(event), options);
    window.addEventListener("pointerup", (event) => this.released(event), options);
    window.addEventListener("pointercancel", (event) => this.released(event), options);
  }

  // Plotly's events exist once it has drawn.
  listen() {
    this.plot.on("plotly_relayout", (change) => this.moved(Object.keys(change).join()));
    this.plot.on("plotly_restyle", () => this.toggled());
    this.plot.on("plotly_selected", (selection) => selection?.lassoPoints && this.lassoed(selection.lassoPoints));
    // Plotly's own click comes with every press in 3D, and can fail to come in 2D. `released` decides instead.
    this.plot.on("plotly_click", ({ points }) => (this.pressedOn = points));
    this.plot.on("plotly_hover", ({ points }) => (this.hovered = points));
    this.plot.on("plotly_unhover", () => (this.hovered = null));
  }

  // While a change of view is on its way to Python, the figures that come are out of date.
  isAhead(heard) {
    return this.stamp > heard && Date.now() - this.stamp < 3000;
  }

  pressed(event) {
    this.press = event;
    this.pressedOn = this.hovered;
    this.adds = event.shiftKey;
  }

  released(event) {
    if (!this.press) return;
    const isClick = Math.hypot(event.clientX - this.press.clientX, event.clientY - this.press.clientY) < 4;
    if (isClick) this.chart.timers.later("click", () => this.clicked(), 80);
    this.press = null;
    this.chart.timers.later("release", () => this.chart.draw());
  }

  clicked() {
    const labels = (this.pressedOn ?? []).flatMap((point) => point.customdata ?? []);
    if (labels.length) this.chart.send("pick", { labels, lasso: null, adds: this.adds });
  }

  lassoed(lasso) {
    // The next drawing takes the lasso's line away, even if the figure is the same.
    this.chart.drawn = null;
    this.chart.send("pick", { labels: [], lasso, adds: this.adds });
  }

  toggled() {
    const traces = internals.hiddenTraces(this.plot);
    const hidden = [...new Set(traces.flatMap((trace) => trace.meta?.group ?? []))];
    this.report("hidden", () => hidden);
    // The label of a hidden dot would seem to belong to another, until Python has placed them anew.
    const spots = new Set(traces.flatMap(({ x, y }) => Array.from(x ?? [], (across, at) => `${across} ${y[at]}`)));
    const changes = labelsOf(this.plot.layout).flatMap((label, at) => {
      const visible = !spots.has(`${label.x} ${label.y}`);
      const key = `${this.chart.is3d ? "scene." : ""}annotations[${at}].visible`;
      return visible === (label.visible ?? true) ? [] : [[key, visible]];
    });
    if (changes.length) window.MdsPlotly.relayout(this.plot, Object.fromEntries(changes));
  }

  moved(changed) {
    const dragged = /annotations\[(\d+)\]\.a[xy]\b/.exec(changed);
    if (dragged) {
      const { name, ax, ay } = labelsOf(this.plot.layout)[dragged[1]];
      // Its leader is drawn, or taken away, with the next figure.
      this.chart.drawn = null;
      this.report("dragged", () => name && { name, right: ax, down: ay });
    } else if (changed.includes("autorange")) this.reset();
    else if (changed.includes("camera")) this.report("camera", () => internals.camera(this.plot));
    else if (changed.includes(".range")) this.report("zoom", () => internals.zoom(this.plot));
  }

  reset() {
    this.chart.drawn = null;
    this.report(this.chart.is3d ? "camera" : "zoom", () => null);
  }

  // The value is read when it is sent: Plotly announces a wheel turn or a flung drag before the camera is at rest.
  report(name, read) {
    this.stamp = Date.now();
    this.pending[name] = read;
    this.chart.timers.later("gesture", () => {
      const changes = Object.entries(this.pending).map(([name, read]) => [name, read()]);
      this.pending = {};
      this.chart.send("gesture", { ...Object.fromEntries(changes), stamp: this.stamp });
    });
  }
}
// Draws a figure in the room that there is, and tells Python how much that is.

class Chart {
  timers = new Timers();
  listening = new AbortController();
  // On a touch screen a drag should scroll the page, until a tool is chosen.
  tool = matchMedia("(pointer: coarse)").matches ? false : "zoom";

  constructor(parent) {
    this.root = element(parent, "div", { className: "mds-chart" });
    this.toolbar = element(this.root, "div", { className: "mds-tools" });
    this.plot = element(this.root, "div", { className: "mds-plot" });
    this.gestures = new Gestures(this, this.listening.signal);
    this.watcher = new ResizeObserver(() => this.timers.later("resize", () => this.draw()));
    this.watcher.observe(this.root);
  }

  update(data, send) {
    Object.assign(this, { data, send, reported: null });
    this.draw();
  }

  choose(tool) {
    this.tool = tool;
    this.draw();
  }

  // Plotly must not be interrupted, so each drawing waits for the one before.
  draw() {
    this.drawing = Promise.allSettled([this.drawing]).then(() => this.drawNow());
  }

  async drawNow() {
    const figure = JSON.parse(this.data.figure);
    this.plot.style.height = `${figure.layout.height}px`;
    const Plotly = await plotly;
    const width = this.root.clientWidth;
    // Redrawing under a drag would snatch the view away; its release draws instead.
    if (this.gestures.press || !width || this.listening.signal.aborted) return;
    // Until Python has heard of the link in the address bar, this is the sample's map and not the link's.
    if (window.mdsLinkStamp > this.data.last_link) return;
    this.reportRoom([width, window.innerHeight]);
    const theme = themeOf(this.root);
    const state = [this.data.figure, width, theme.ink, this.tool].join();
    if (state === this.drawn) return;
    if (this.gestures.isAhead(this.data.last_gesture)) return this.timers.later("stale", () => this.draw(), 500);
    this.drawn = state;
    this.is3d = "scene" in figure.layout;
    this.fit(figure, width, theme);
    drawToolbar(this);
    const isNew = !this.plot.on;
    await Plotly.react(this.plot, figure);
    if (isNew && this.data.is_map) this.gestures.listen();
    this.plot.dataset.draws = Number(this.plot.dataset.draws ?? 0) + 1;
  }

  fit({ layout, config }, width, theme) {
    applyTheme(layout, theme);
    Object.assign(layout, { width, selections: [] });
    if (!this.is3d) layout.dragmode = this.tool;
    // Where a drag scrolls the page, it must do so over a label too.
    const edits = { annotationTail: this.data.is_map && this.data.is_editable && Boolean(this.tool) };
    Object.assign(config, { displayModeBar: false, responsive: false, showTips: false, edits });
    // The buttons stand just over a map's plot, below its title.
    this.root.style.setProperty("--mds-tools-top", `${this.data.is_map ? layout.margin.t - 28 : 0}px`);
  }

  reportRoom(room) {
    // A phone's address bar changes the height at every scroll, so that must differ by more.
    const differs = this.data.room?.some((known, at) => Math.abs(known - room[at]) > [4, 90][at]);
    if (differs && `${room}` !== `${this.reported}`) this.send("room", (this.reported = room));
  }

  destroy() {
    this.listening.abort();
    this.watcher.disconnect();
    this.timers.stop();
    // Browsers allow few WebGL contexts, so this one must be let go.
    Promise.allSettled([this.drawing]).then(() => window.MdsPlotly?.purge(this.plot));
    this.root.remove();
  }
}
// A picture as it will be saved, with the buttons that save it.

class Picture {
  constructor(parent) {
    this.root = element(parent, "div", { className: "mds-picture" });
    const buttons = element(this.root, "div");
    for (const format of ["png", "svg"]) {
      const onclick = () => save(JSON.parse(this.data.figure), format, this.data.file);
      element(buttons, "button", { textContent: `Download ${format.toUpperCase()}`, onclick });
    }
    this.image = element(this.root, "img", { alt: "The picture as it will be saved" });
  }

  async update(data) {
    const isSame = data.figure === this.data?.figure;
    this.data = data;
    if (isSame) return;
    const svg = await imageOf(JSON.parse(data.figure), "svg");
    if (data.figure === this.data.figure) this.image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  }

  destroy() {
    this.root.remove();
  }
}
// What Streamlit calls, with each new figure.

const mounted = new WeakMap();

export default function ({ data, parentElement, setTriggerValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, new (data.file ? Picture : Chart)(parentElement));
  const shown = mounted.get(parentElement);
  shown.update(data, setTriggerValue);
  return () => {
    shown.destroy();
    mounted.delete(parentElement);
  };
}
