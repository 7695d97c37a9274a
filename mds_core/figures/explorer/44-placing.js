// Where labels go, so that none overlaps another or a leader. It is quick enough to run in every frame of a turn.

const GAPS = [9, 17, 28, 41, 58, 80, 108, 142, 185, 240];
const WAYS = [90, 0, 180, 270, 45, 135, 315, 225, 22, 68, 112, 158, 202, 248, 292, 338].map((degrees) => [
  Math.cos((degrees * Math.PI) / 180),
  -Math.sin((degrees * Math.PI) / 180),
]);
const CELL = 6;
// What covering a dot costs, where each further gap costs 1.
const ON_DOT = 2.5;
// A marked dot counts as this many, so that not even in a crowd is it covered.
const MARKED_DOT = 100;

class Board {
  placed = [];

  constructor(area, cloud) {
    Object.assign(this, { area, columns: Math.ceil(area.width / CELL) + 1 });
    this.hasDot = new Uint8Array(this.columns * (Math.ceil(area.height / CELL) + 1));
    for (const row of cloud.shown) this.mark(cloud.x[row], cloud.y[row], 1);
  }

  mark(x, y, weight) {
    if (this.holds(x, y)) this.hasDot[((y / CELL) | 0) * this.columns + ((x / CELL) | 0)] = weight;
  }

  holds(x, y) {
    return x >= 0 && y >= 0 && x <= this.area.width && y <= this.area.height;
  }

  // A label has its dot's `x` and `y` and half its size. It stays in `lastSlot` while that is free.
  // An optional label has no leader, and is left out rather than cover dots.
  place(label, lastSlot) {
    let best = lastSlot === undefined ? null : this.spot(label, lastSlot);
    if (!(best && this.isFree(best))) {
      best = { cost: label.isOptional ? ON_DOT : Infinity };
      const slots = WAYS.length * (label.isOptional ? 1 : GAPS.length);
      for (let slot = 0; slot < slots && slot / WAYS.length - 1 < best.cost; slot++) {
        const spot = this.spot(label, slot);
        if (spot.cost < best.cost && this.isFree(spot)) best = spot;
      }
    }
    if (best.label) this.placed.push(best);
  }

  // At an offset that was chosen by hand, as far as the area allows.
  fix(label, [right, down]) {
    const x = clamp(label.x + right, label.width, this.area.width - label.width);
    const y = clamp(label.y + down, label.height, this.area.height - label.height);
    const gap = Math.max(Math.abs(x - label.x) - label.width, Math.abs(y - label.y) - label.height);
    const spot = { label, x, y, hasLeader: gap > 11 && !label.isAxis };
    if (this.placed.some((other) => overlap(spot, other))) this.place(label);
    else this.placed.push(spot);
  }

  spot(label, slot) {
    const [ring, [right, down]] = [Math.floor(slot / WAYS.length), WAYS[slot % WAYS.length]];
    const reach = Math.min((label.width + GAPS[ring]) / Math.abs(right), (label.height + GAPS[ring]) / Math.abs(down));
    const spot = {
      label,
      slot,
      x: label.x + right * reach,
      y: label.y + down * reach,
      hasLeader: ring > 0 && !label.isAxis,
    };
    const leaning = label.outward ? 0.3 * (1 - dot(label.outward, [right, down])) : 0.02 * (slot % WAYS.length);
    return { ...spot, cost: ring + leaning + (label.isMarked ? 0.2 : 1) * ON_DOT * this.dotsUnder(spot) };
  }

  dotsUnder({ x, y, label }) {
    let count = 0;
    for (let row = ((y - label.height - 2) / CELL) | 0; row * CELL < y + label.height + 2; row++) {
      for (let column = ((x - label.width - 2) / CELL) | 0; column * CELL < x + label.width + 2; column++) {
        count += this.hasDot[row * this.columns + column] ?? 0;
      }
    }
    return count < MARKED_DOT ? Math.min(count, 3) : MARKED_DOT;
  }

  isFree(spot) {
    const { x, y, label } = spot;
    if (!(this.holds(x - label.width, y - label.height) && this.holds(x + label.width, y + label.height))) return false;
    return !this.placed.some(
      (other) => overlap(spot, other) || (!label.isPressed && (crosses(spot, other) || crosses(other, spot))),
    );
  }
}

function overlap(a, b) {
  return Math.abs(a.x - b.x) < a.label.width + b.label.width && Math.abs(a.y - b.y) < a.label.height + b.label.height;
}

// Whether one label's leader passes through another label.
function crosses({ hasLeader, label, x, y }, other) {
  if (!hasLeader) return false;
  const within = (from, to, middle, half) => [-half, half].map((side) => (middle + side - from) / (to - from));
  const [across, down] = [
    within(label.x, x, other.x, other.label.width),
    within(label.y, y, other.y, other.label.height),
  ];
  return Math.max(Math.min(...across), Math.min(...down), 0) < Math.min(Math.max(...across), Math.max(...down), 1);
}

// Each next row is the farthest from those before it, so that outliers come first.
function spread({ x, y }, rows, most, [across, down]) {
  const [squares, chosen] = [new Float32Array(rows.length).fill(Infinity), new Set()];
  for (let turn = 0; turn < most; turn++) {
    let farthest = 0;
    for (let at = 0; at < rows.length; at++) {
      squares[at] = Math.min(squares[at], (x[rows[at]] - across) ** 2 + (y[rows[at]] - down) ** 2);
      if (squares[at] > squares[farthest]) farthest = at;
    }
    chosen.add(rows[farthest]);
    [across, down] = [x[rows[farthest]], y[rows[farthest]]];
  }
  return [...chosen];
}
