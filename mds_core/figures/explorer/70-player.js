// The slider that steps through the order of the paths, with Play. The map stays as it is, and fades behind the step.

const [STEP_MILLISECONDS, LONGEST_PLAY] = [900, 30_000];

class Player {
  // Counted in steps, and between two while it plays. `null` shows them all.
  position = null;

  constructor(explorer) {
    this.explorer = explorer;
    this.root = element(explorer.root, "div", { className: "mds-player", hidden: true });
    explorer.plot.before(this.root);
    this.button = element(this.root, "button", {
      textContent: "Play",
      onclick: () => (this.frame ? this.pause() : this.play()),
    });
    this.slider = element(this.root, "input", { type: "range", min: -1, step: 1 });
    this.caption = element(this.root, "span");
    this.slider.oninput = () => (this.halt(), this.go(this.slider.valueAsNumber));
    this.slider.onchange = () => this.pause();
  }

  follow(paths, step) {
    if (paths !== this.paths) this.halt();
    this.paths = paths;
    this.root.hidden = !paths;
    if (!paths) return (this.position = null);
    Object.assign(this.slider, { max: paths.steps.length - 1, ariaLabel: paths.title });
    if (!this.frame && !this.slider.matches(":active")) this.set(paths.steps.indexOf(step));
  }

  set(position) {
    this.position = position < 0 ? null : position;
    const step = this.paths.steps[Math.round(position)] ?? "all";
    Object.assign(this.slider, { value: Math.round(position), ariaValueText: step });
    this.caption.textContent = `${this.paths.title}: ${step}`;
  }

  go(position) {
    this.set(position);
    this.explorer.paint(true);
  }

  play() {
    const last = this.paths.steps.length - 1;
    const [first, start] = [this.position === null || this.position >= last ? 0 : this.position, performance.now()];
    const advance = () => {
      if (this.explorer.signal.aborted) return;
      this.go(Math.min(first + (performance.now() - start) / Math.min(STEP_MILLISECONDS, LONGEST_PLAY / last), last));
      if (this.position < last) this.frame = requestAnimationFrame(advance);
      else this.pause();
    };
    this.button.textContent = "Pause";
    advance();
  }

  halt() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    this.button.textContent = "Play";
  }

  pause() {
    this.halt();
    this.explorer.change({ path_step: this.paths.steps[Math.round(this.position ?? -1)] ?? null });
  }

  // The objects of the step, unless it is between two.
  get rows() {
    const { shown } = this.explorer.cloud;
    return Number.isInteger(this.position) ? shown.filter((row) => this.paths.ranks[row] === this.position) : [];
  }

  get rowsToName() {
    const { rows } = this;
    return this.explorer.brief.labels.are_usual && rows.length <= ALL_LABELLED ? rows : [];
  }

  // Each path up to the step, with a disc where it has got to.
  paint(marks) {
    if (this.position === null) return;
    const [{ brief, cloud }, { position }, { places, members, ranks, rows }] = [this.explorer, this, this.paths.stops];
    const heads = [];
    const placeOf = (stop) => places.map((axis) => axis[stop]);
    for (let stop = 0; stop < ranks.length; stop++) {
      if (ranks[stop] > position || !cloud.isShown(rows[stop])) continue;
      const [from, color] = [
        pixelOf(cloud.projection, placeOf(stop)),
        cloud.colorOf(rows[stop], brief.layout.coloraxis),
      ];
      if (members[stop + 1] !== members[stop]) {
        if (ranks[stop] === position) heads.push([from, color]);
        continue;
      }
      const share = Math.min((position - ranks[stop]) / (ranks[stop + 1] - ranks[stop]), 1);
      const to = pixelOf(
        cloud.projection,
        placeOf(stop).map((value, axis) => mix(value, places[axis][stop + 1], share)),
      );
      marks.line([from, to], color, 2);
      if (share < 1) heads.push([to, color]);
    }
    marks.dots(this.rows);
    for (const [pixel, color] of heads) marks.disc(pixel, heads.length > ALL_LABELLED ? 4 : 7, color);
  }
}
