// The camera and its moves: by hand, to a goal, into 3D and in a slow spin. In 2D, the zoom.

const FLIGHT_MILLISECONDS = 700;
const SPIN_A_MILLISECOND = (2 * Math.PI) / 40_000;
// How near a search brings the camera, as a share of its distance at home.
const CLOSE = 0.6;

class Flight {
  constructor(explorer) {
    this.explorer = explorer;
  }

  // Where the view has it.
  get resting() {
    return cameraOf(this.explorer.view.camera ?? this.explorer.brief.home);
  }

  get isMoving() {
    return Boolean(this.goal || this.isHeld || this.explorer.view.spin);
  }

  // The camera for a drawing. After a 2D map, it starts overhead at that map's scale and tilts from there.
  arrive(box) {
    const { box: last, plot } = this.explorer;
    if (!last && plot.layout?.xaxis) {
      const [left, right, bottom, top] = internals.zoom(plot);
      const centre = [(left + right) / 2, (bottom + top) / 2, 0].map(
        (value, at) => (value - box.middle[at]) * box.scale,
      );
      this.camera = limited({ ...ALONG_AXES[2], centre, distance: ((top - bottom) * box.scale) / 2 / SLOPE });
      this.goal = { from: this.camera, to: this.resting, milliseconds: 2 * FLIGHT_MILLISECONDS };
    } else if (!(this.camera && this.isMoving)) this.camera = this.resting;
    return this.camera;
  }

  // Once the map is drawn, or its view has changed.
  resume() {
    if (!this.explorer.box) return Object.assign(this, { goal: null, camera: null });
    if (!this.isMoving && !isSame(this.camera, this.resting)) this.show(this.resting);
    if (this.goal || this.explorer.view.spin) this.frame ??= requestAnimationFrame((now) => this.advance(now));
  }

  advance(now) {
    const { drawing, pointer, signal, view, box } = this.explorer;
    const elapsed = Math.min(now - (this.then ?? now), 200);
    Object.assign(this, { frame: null, then: now });
    if (signal.aborted || !box) return;
    if (drawing.isBusy) return this.resume();
    if (this.goal) {
      const { from, to, milliseconds } = this.goal;
      const isInstant = matchMedia("(prefers-reduced-motion: reduce)").matches;
      const share = isInstant ? 1 : Math.min((now - (this.goal.start ??= now - 16)) / milliseconds, 1);
      if (share === 1) this.goal = null;
      this.show(this.goal ? between(from, to, share * share * (3 - 2 * share)) : to);
      this.explorer.tick();
    } else if (view.spin && !pointer.isDown) {
      this.show({ ...this.camera, azimuth: this.camera.azimuth + elapsed * SPIN_A_MILLISECOND });
    }
    this.resume();
  }

  show(camera) {
    this.camera = camera;
    if (!this.explorer.drawing.isBusy) internals.setCamera(this.explorer.plot, vectorsOf(camera));
    this.explorer.paint(this.isMoving);
  }

  // By hand. Many moves can come in one frame, so they are drawn in the next.
  steer({ turn = [0, 0], zoom = 1, shift = [0, 0] }) {
    const { azimuth, elevation, distance, centre } = this.camera;
    const { right, up } = directionsOf(this.camera);
    const pixel = (2 * SLOPE * distance) / this.explorer.area.height;
    this.camera = limited({
      azimuth: azimuth - turn[0] / 150,
      elevation: elevation + turn[1] / 150,
      distance: distance / zoom,
      centre: centre.map((value, at) => value - (right[at] * shift[0] - up[at] * shift[1]) * pixel),
    });
    Object.assign(this, { goal: null, isHeld: true });
    this.steered ??= requestAnimationFrame(() => {
      this.steered = null;
      if (this.camera && !this.explorer.signal.aborted) this.show(this.camera);
    });
  }

  // For the wheel and the keys, which have no release.
  nudge(move) {
    this.steer(move);
    this.explorer.timers.later("nudge", () => this.rest(), 200);
  }

  rest() {
    if (!this.isHeld) return;
    this.isHeld = false;
    if (this.camera) this.explorer.change({ camera: vectorsOf(this.camera).flat() });
  }

  // The goal is reported at once, so that leaving the page in mid-flight does not lose it.
  fly(to, saved = vectorsOf(to).flat()) {
    Object.assign(this, { goal: { from: this.camera, to, milliseconds: FLIGHT_MILLISECONDS }, isHeld: false });
    this.explorer.change({ camera: saved, spin: false });
  }

  home() {
    if (this.explorer.box) this.fly(cameraOf(this.explorer.brief.home), null);
    else this.explorer.change({ zoom: null });
  }

  along(axis) {
    const { area, box, cloud } = this.explorer;
    if (cloud.shown.length) this.fly(framing(Array.from(cloud.shown, cloud.placeOf), ALONG_AXES[axis], box, area));
  }

  toggleSpin() {
    this.explorer.change({ spin: !this.explorer.view.spin, camera: vectorsOf(this.camera).flat() });
  }

  // A flat map moves only if it is crowded, or if these objects are out of view.
  to(rows) {
    const { area, box, brief, cloud, plot } = this.explorer;
    const places = Array.from(rows, cloud.placeOf);
    if (box) {
      const goal = framing(places, this.camera, box, area);
      const nearest = Math.min(this.camera.distance, CLOSE * cameraOf(brief.home).distance);
      return this.fly({ ...goal, distance: Math.max(goal.distance, nearest) });
    }
    const [bounds, now] = [boundsOf(places), internals.zoom(plot)];
    const isInView = bounds.every(([low, high], at) => low >= now[2 * at] && high <= now[2 * at + 1]);
    if (isInView && cloud.size <= CROWD) return;
    const side = (edges, at) => edges[2 * at + 1] - edges[2 * at];
    const needed = bounds.map(([low, high], at) => (1.2 * (high - low)) / side(brief.whole, at));
    const share = Math.max(...needed, Math.min(side(now, 0) / side(brief.whole, 0), CLOSE));
    const zoom = bounds.flatMap(([low, high], at) =>
      [-1, 1].map((sign) => (low + high + sign * share * side(brief.whole, at)) / 2),
    );
    this.explorer.change({ zoom: share < 1 ? zoom : null });
  }

  // In 2D, for the keys: by shares of the plot.
  slide([right, up], zoom = 1) {
    const edges = this.explorer.view.zoom ?? internals.zoom(this.explorer.plot);
    const moved = (low, high, shift) =>
      [-1, 1].map((sign) => (low + high) / 2 + (high - low) * (shift + sign / 2 / zoom));
    this.explorer.change({ zoom: [...moved(edges[0], edges[1], right), ...moved(edges[2], edges[3], up)] });
  }
}
