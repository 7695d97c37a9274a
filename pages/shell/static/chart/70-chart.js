// Any figure but a map, drawn in the room that there is.

class Chart {
  constructor(parent) {
    this.root = element(parent, "div", { className: "mds-chart" });
    const sized = () => {
      const figure = JSON.parse(this.data.figure);
      return { ...figure, layout: { ...figure.layout, width: this.root.clientWidth } };
    };
    drawButtons(
      element(this.root, "div", { className: "mds-tools" }),
      downloadButtons(sized, () => this.data.name),
    );
    this.plot = element(this.root, "div", { className: "mds-plot" });
    this.room = new Room(this.root, () => this.draw());
  }

  update(data, { setTriggerValue }) {
    this.data = data;
    this.room.update(data.room, setTriggerValue);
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
    const [width, theme] = [this.root.clientWidth, themeOf(this.root)];
    const state = [this.data.figure, width, theme.ink].join();
    if (!width || state === this.drawn) return;
    this.drawn = state;
    applyTheme(figure, theme);
    // On a touch screen a drag should scroll the page.
    Object.assign(figure.layout, { width, dragmode: !hasFingers() && "zoom" });
    Object.assign(figure.config, { displayModeBar: false, responsive: false, showTips: false });
    await Plotly.react(this.plot, figure);
    this.plot.dataset.draws = Number(this.plot.dataset.draws ?? 0) + 1;
  }

  destroy() {
    this.room.destroy();
    // Browsers allow few WebGL contexts, so this one must be let go.
    Promise.allSettled([this.drawing]).then(() => window.MdsPlotly?.purge(this.plot));
    this.root.remove();
  }
}
