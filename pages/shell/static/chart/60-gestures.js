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
      const { name, ax, ay, xanchor } = labelsOf(this.plot.layout)[dragged[1]];
      const toMiddle = { left: 0.5, center: 0, right: -0.5 }[xanchor] * internals.labelWidth(this.plot, dragged[1]);
      // Its leader is drawn, or taken away, with the next figure.
      this.chart.drawn = null;
      this.report("dragged", () => name && { name, right: ax + toMiddle, down: ay });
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
