// The objects of a map, by row: where they are, what they are called, and which are shown.

const CROWD = 500;

class Cloud {
  constructor(brief, open) {
    Object.assign(this, { brief, open, places: open(brief.parcels.places), traces: open(brief.parcels.traces) });
    this.size = this.places[0].length;
    [this.x, this.y, this.depth] = [0, 1, 2].map(() => new Float32Array(this.size));
    // For each object, its trace and its position in that. One that is not drawn has no trace.
    this.trace = new Int32Array(this.size).fill(-1);
    this.position = new Int32Array(this.size);
    this.traces.forEach(({ rows }, trace) =>
      rows?.forEach((row, at) => ((this.trace[row] = trace), (this.position[row] = at))),
    );
    this.hide([]);
  }

  get labels() {
    return this.open(this.brief.parcels.labels);
  }

  // What is written beside each dot.
  get texts() {
    return this.open(this.brief.parcels.texts) ?? this.labels;
  }

  rowOf(label) {
    return (this.labels.rows ??= new Map(this.labels.map((each, row) => [each, row]))).get(label);
  }

  placeOf = (row) => this.places.map((axis) => axis[row]);
  isShown = (row) => this.isTraceShown[this.trace[row]] ?? false;

  hide(groups) {
    this.isTraceShown = this.traces.map(({ meta }) => !groups.includes(meta?.group));
    this.shown = this.trace.map((_, row) => row).filter(this.isShown);
  }

  colorOf(row, coloraxis) {
    const { color } = this.traces[this.trace[row]].marker;
    if (typeof color === "string") return color;
    color.ends ??= color.reduce(
      ([low, high], value) => [Math.min(low, value), Math.max(high, value)],
      [Infinity, -Infinity],
    );
    const stops = coloraxis.colorscale.map(([, stop]) => stop);
    const at =
      ((color[this.position[row]] - color.ends[0]) / (color.ends[1] - color.ends[0]) || 0) * (stops.length - 1);
    return `color-mix(in srgb, ${stops[Math.floor(at)]}, ${stops[Math.ceil(at)]} ${100 * (at % 1)}%)`;
  }

  // Fills in `x`, `y` and `depth`, as `pixelOf` would but without an array for each object.
  project(projection) {
    if (isSame(projection, this.projection)) return;
    const [[a, b, c], [x, y, z]] = [(this.projection = projection), this.places];
    for (let row = 0; row < this.size; row++) {
      const height = z ? z[row] : 0;
      const depth = c[0] * x[row] + c[1] * y[row] + c[2] * height + c[3];
      this.depth[row] = depth > 0 ? depth : NaN;
      this.x[row] = (a[0] * x[row] + a[1] * y[row] + a[2] * height + a[3]) / this.depth[row];
      this.y[row] = (b[0] * x[row] + b[1] * y[row] + b[2] * height + b[3]) / this.depth[row];
    }
  }

  // Of the dots that cover a pixel, the one in front; failing that, the nearest within reach.
  nearest([x, y], reach, rows = this.shown) {
    const covers = this.places.length < 3 ? 0 : this.size > CROWD ? 2 : 4;
    let [best, least] = [null, reach * reach];
    for (const row of rows) {
      const square = (this.x[row] - x) ** 2 + (this.y[row] - y) ** 2;
      const cost = square < covers * covers ? -1 / this.depth[row] : square;
      if (cost < least) [best, least] = [row, cost];
    }
    return best;
  }

  inside(corners) {
    const [[left, right], [top, bottom]] = boundsOf(corners);
    return this.shown.filter((row) => {
      const [x, y] = [this.x[row], this.y[row]];
      if (!(x >= left && x <= right && y >= top && y <= bottom)) return false;
      return corners.reduce((isInside, [x0, y0], at) => {
        const [x1, y1] = corners.at(at - 1);
        return isInside !== (y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0));
      }, false);
    });
  }

  // The shown objects whose label, or what is written beside them, passes the test in lower case.
  named(test) {
    const lists = [this.labels, this.open(this.brief.parcels.names)].filter(Boolean);
    const names = lists.map((list) => (list.lowered ??= list.map((name) => name.toLowerCase())));
    return this.shown.filter((row) => names.some((list) => test(list[row])));
  }
}
