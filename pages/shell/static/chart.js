// Draws a figure, and tells Python of clicks, lassos, zooms, camera moves and the room that there is.

const charts = new WeakMap();
const plotly = new Promise((resolve) => {
  if (window.MdsPlotly) resolve(window.MdsPlotly);
  else window.addEventListener("mds-plotly", () => resolve(window.MdsPlotly), { once: true });
});
const TOOLS = { zoom: "Zoom", pan: "Pan", lasso: "Lasso" };

export default function ({ data, parentElement, setTriggerValue }) {
  if (!charts.has(parentElement)) charts.set(parentElement, new Chart(parentElement));
  const chart = charts.get(parentElement);
  Object.assign(chart, { data, send: setTriggerValue, reported: null });
  chart.draw();
  return () => {
    chart.destroy();
    charts.delete(parentElement);
  };
}

class Chart {
  constructor(parent) {
    this.root = element(parent, "div", "mds-chart");
    this.toolbar = element(this.root, "div", "mds-tools");
    this.plot = element(this.root, "div", "mds-plot");
    // On a touch screen a drag should scroll the page, until a tool is chosen.
    this.tool = matchMedia("(pointer: coarse)").matches ? false : "zoom";
    this.stamp = 0;
    this.listening = new AbortController();
    const options = { capture: true, signal: this.listening.signal };
    this.plot.addEventListener("pointerdown", (event) => this.pressed(event), options);
    window.addEventListener("pointerup", (event) => this.released(event), options);
    window.addEventListener("pointercancel", (event) => this.released(event), options);
    this.watcher = new ResizeObserver(() => this.later("resize", () => this.draw()));
    this.watcher.observe(this.root);
    this.timers = {};
  }

  later(name, act, delay = 150) {
    clearTimeout(this.timers[name]);
    this.timers[name] = setTimeout(act, delay);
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
    // Redrawing under a drag would snatch the view away; `released` draws instead.
    if (this.press || !width || this.listening.signal.aborted) return;
    // Until Python has heard of the link in the address bar, this is the sample's map and not the link's.
    if (window.mdsLinkStamp > this.data.last_link) return;
    const room = [width, window.innerHeight];
    // A phone's address bar changes the height at every scroll, so that must differ by more.
    const differs = this.data.room?.some((known, at) => Math.abs(known - room[at]) > [4, 90][at]);
    if (differs && `${room}` !== `${this.reported}`) this.send("room", (this.reported = room));
    const style = getComputedStyle(this.root);
    const [ink, paper] = ["--st-text-color", "--st-background-color"].map((name) => style.getPropertyValue(name));
    const state = [this.data.figure, width, ink, this.tool, this.lassos].join();
    // While a zoom or camera move is on its way to Python, this figure's view is out of date.
    if (state === this.drawn || (this.stamp > this.data.last_gesture && Date.now() - this.stamp < 3000)) {
      if (state !== this.drawn) this.later("stale", () => this.draw(), 500);
      return;
    }
    this.drawn = state;
    this.is3d = "scene" in figure.layout;
    Object.assign(figure.layout, { width, paper_bgcolor: paper, selections: [] });
    figure.layout.font.color = ink;
    for (const label of (figure.layout.scene ?? figure.layout).annotations ?? []) {
      if (label.bgcolor) label.bgcolor = `${paper.trim()}cc`;
    }
    if (!this.is3d) figure.layout.dragmode = this.tool;
    Object.assign(figure.config, { displayModeBar: false, responsive: false, showTips: false });
    this.drawTools();
    const isNew = !this.plot.on;
    await Plotly.react(this.plot, figure);
    if (isNew && this.data.is_map) this.listen();
    if (this.data.is_map) await this.hideOrphanedLabels();
    this.plot.dataset.draws = Number(this.plot.dataset.draws ?? 0) + 1;
  }

  drawTools() {
    this.toolbar.replaceChildren();
    const button = (text, title, act) => Object.assign(element(this.toolbar, "button"), { textContent: text, title, onclick: act });
    if (this.data.is_map) {
      for (const [tool, text] of this.is3d ? [] : Object.entries(TOOLS)) {
        const choose = () => {
          this.tool = tool;
          this.draw();
        };
        button(text, `Drag to ${tool}`, choose).ariaPressed = tool === this.tool;
      }
      button("Reset view", "Show the whole map", () => this.reset());
    }
    button("PNG", "Download this figure at high resolution", () => this.download("png"));
    button("SVG", "Download this figure as vectors", () => this.download("svg"));
  }

  listen() {
    this.plot.on("plotly_relayout", (change) => this.moved(Object.keys(change).join()));
    this.plot.on("plotly_restyle", () => {
      this.hideOrphanedLabels();
      const hidden = [...new Set(this.hidden().flatMap((trace) => trace.meta?.group ?? []))];
      this.report(() => ({ hidden }));
    });
    this.plot.on("plotly_selected", (selection) => {
      if (!selection?.lassoPoints) return;
      this.lassos = (this.lassos ?? 0) + 1;
      this.pick(selection.points, selection.lassoPoints);
    });
    // Plotly's own click comes with every press in 3D, and can fail to come in 2D. `released` decides instead.
    this.plot.on("plotly_click", ({ points }) => (this.pressedOn = points));
    this.plot.on("plotly_hover", ({ points }) => (this.hovered = points));
    this.plot.on("plotly_unhover", () => (this.hovered = null));
  }

  hidden() {
    return this.plot._fullData.filter((trace) => trace.visible === "legendonly");
  }

  // The label of a hidden dot would seem to belong to another.
  async hideOrphanedLabels() {
    const spots = new Set(this.hidden().flatMap(({ x, y }) => Array.from(x ?? [], (across, at) => `${across} ${y[at]}`)));
    const changes = ((this.plot.layout.scene ?? this.plot.layout).annotations ?? []).flatMap((label, at) => {
      const visible = !spots.has(`${label.x} ${label.y}`);
      return visible === (label.visible ?? true) ? [] : [[`${this.is3d ? "scene." : ""}annotations[${at}].visible`, visible]];
    });
    if (changes.length) await window.MdsPlotly.relayout(this.plot, Object.fromEntries(changes));
  }

  pressed(event) {
    this.press = event;
    this.pressedOn = this.hovered;
    this.adds = event.shiftKey;
  }

  released(event) {
    if (!this.press) return;
    const isClick = Math.hypot(event.clientX - this.press.clientX, event.clientY - this.press.clientY) < 4;
    if (isClick && this.data.is_map) this.later("click", () => this.pressedOn && this.pick(this.pressedOn), 80);
    this.press = null;
    this.later("release", () => this.draw());
  }

  pick(points, lasso = null) {
    const labels = points.map((point) => point.customdata).filter((label) => label !== undefined);
    if (labels.length || points.length !== 1) this.send("pick", { labels, lasso, adds: this.adds });
  }

  moved(changed) {
    const layout = this.plot._fullLayout;
    if (changed.includes("autorange")) this.reset();
    else if (changed.includes("camera")) {
      // Plotly announces a wheel turn or a flung drag before the camera has come to rest.
      this.report(() => {
        const camera = this.plot._fullLayout.scene?._scene.getCamera();
        return camera && { camera: ["eye", "center", "up"].flatMap((name) => [..."xyz"].map((axis) => camera[name][axis])) };
      });
    } else if (changed.includes(".range")) this.report(() => ({ zoom: [...layout.xaxis.range, ...layout.yaxis.range] }));
  }

  reset() {
    this.drawn = null;
    this.report(() => (this.is3d ? { camera: null } : { zoom: null }));
  }

  report(view) {
    this.stamp = Date.now();
    this.later("gesture", () => this.send("gesture", { ...view(), stamp: this.stamp }));
  }

  async download(format) {
    // WebGL dots would go into an SVG as a picture.
    const data = this.plot.data.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));
    const { width, height } = this.plot._fullLayout;
    const options = { format, width, height, scale: format === "png" ? 4 : 1, filename: this.data.name };
    await (await plotly).downloadImage({ data, layout: this.plot.layout }, options);
  }

  destroy() {
    this.listening.abort();
    this.watcher.disconnect();
    Object.values(this.timers).forEach(clearTimeout);
    // Browsers allow few WebGL contexts, so this one must be let go.
    Promise.allSettled([this.drawing]).then(() => window.MdsPlotly?.purge(this.plot));
    this.root.remove();
  }
}

function element(parent, tag, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}
