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
