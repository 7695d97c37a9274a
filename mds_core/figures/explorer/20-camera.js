// Where a place falls on screen. A camera is { azimuth, elevation, distance, centre }, and the third axis is up.

// Plotly sees an eighth of a turn from top to bottom.
const SLOPE = Math.tan(Math.PI / 8);
// Straight down, no direction would be up.
const STEEPEST = Math.PI / 2 - 1e-3;
const [NEAREST, FARTHEST] = [0.05, 20];
const ALONG_AXES = [
  { azimuth: Math.PI / 2, elevation: 0 },
  { azimuth: 0, elevation: 0 },
  { azimuth: 0, elevation: STEEPEST },
];

// From the nine numbers of a view: the eye, the centre and the way up.
function cameraOf(numbers) {
  const centre = numbers.slice(3, 6);
  const [x, y, z] = centre.map((value, at) => numbers[at] - value);
  const elevation = Math.atan2(z, Math.hypot(x, y));
  return limited({ azimuth: Math.atan2(x, -y), elevation, distance: Math.hypot(x, y, z), centre });
}

function limited(camera) {
  const elevation = clamp(camera.elevation, -STEEPEST, STEEPEST);
  return { ...camera, elevation, distance: clamp(camera.distance, NEAREST, FARTHEST) };
}

function directionsOf({ azimuth, elevation }) {
  const [sin, cos, rise, run] = [Math.sin(azimuth), Math.cos(azimuth), Math.sin(elevation), Math.cos(elevation)];
  return { right: [cos, sin, 0], up: [-sin * rise, cos * rise, run], back: [sin * run, -cos * run, rise] };
}

function vectorsOf(camera) {
  const { back } = directionsOf(camera);
  return [camera.centre.map((value, at) => value + camera.distance * back[at]), camera.centre, [0, 0, 1]];
}

function between(from, to, share) {
  const turn = Math.atan2(Math.sin(to.azimuth - from.azimuth), Math.cos(to.azimuth - from.azimuth));
  return {
    azimuth: from.azimuth + turn * share,
    elevation: mix(from.elevation, to.elevation, share),
    distance: from.distance * (to.distance / from.distance) ** share,
    centre: from.centre.map((value, at) => mix(value, to.centre[at], share)),
  };
}

// A projection has three rows, which take (x, y, z, 1) to a pixel's two coordinates times its depth, and to that depth.
// `box` has the map's middle and the camera's units for each of the map's.
function solidProjection(camera, box, { width, height }) {
  const { right, up, back } = directionsOf(camera);
  const [[eye], focus] = [vectorsOf(camera), height / 2 / SLOPE];
  const ways = [
    right.map((value, at) => value * focus - (back[at] * width) / 2),
    up.map((value, at) => -value * focus - (back[at] * height) / 2),
    back.map((value) => -value),
  ];
  return ways.map((way) => [...way.map((x) => x * box.scale), -box.scale * dot(way, box.middle) - dot(way, eye)]);
}

function flatProjection([left, right, bottom, top], { width, height }) {
  const [across, down] = [width / (right - left), height / (bottom - top)];
  return [
    [across, 0, 0, -left * across],
    [0, down, 0, -top * down],
    [0, 0, 0, 1],
  ];
}

// NaN for a place behind the eye.
function pixelOf(projection, [x, y, z = 0]) {
  const [across, down, depth] = projection.map((row) => dot(row, [x, y, z, 1]));
  return depth > 0 ? [across / depth, down / depth] : [NaN, NaN];
}

// The nearest camera that looks this way and sees all these places.
function framing(places, angles, box, { width, height }) {
  const { right, up, back } = directionsOf(angles);
  const seen = places.map((place) => place.map((value, at) => (value - box.middle[at]) * box.scale));
  const centre = boundsOf(seen).map(([low, high]) => (low + high) / 2);
  const distance = seen.reduce((most, place) => {
    const offset = place.map((value, at) => value - centre[at]);
    const aside = Math.max((Math.abs(dot(offset, right)) * height) / width, Math.abs(dot(offset, up)));
    return Math.max(most, dot(offset, back) + aside / (0.85 * SLOPE));
  }, 0);
  return limited({ azimuth: angles.azimuth, elevation: angles.elevation, distance, centre });
}

function boundsOf(places) {
  const widened = (axis) => (ends, place) => [Math.min(ends[0], place[axis]), Math.max(ends[1], place[axis])];
  return places[0].map((_, axis) => places.reduce(widened(axis), [Infinity, -Infinity]));
}
