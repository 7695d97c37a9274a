// The keyboard, while the map has the focus.

const KEYS_HELP =
  "Map. Arrows move it, + and − zoom, 0 resets. In 3D, 1, 2 and 3 look along an axis and S spins. N and P go to the next " +
  "and previous dot, Enter selects it, Escape lets go. / searches, F fills the screen.";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function pressKey(explorer, event) {
  const { box, flight, hover } = explorer;
  if (event.ctrlKey || event.metaKey || event.altKey || !explorer.area) return;
  const zoom = (by) => (box ? flight.nudge({ zoom: by }) : flight.slide([0, 0], by));
  const move = ([right, up]) =>
    box
      ? flight.nudge({ [event.shiftKey ? "shift" : "turn"]: [20 * right, -20 * up] })
      : flight.slide([right / 10, up / 10]);
  const acts = {
    ...Object.fromEntries(Object.entries(ARROWS).map(([name, way]) => [name.toLowerCase(), () => move(way)])),
    ...(box && {
      1: () => flight.along(0),
      2: () => flight.along(1),
      3: () => flight.along(2),
      s: () => flight.toggleSpin(),
    }),
    0: () => flight.home(),
    "+": () => zoom(1.2),
    "=": () => zoom(1.2),
    "-": () => zoom(1 / 1.2),
    "/": () => explorer.search.field.focus(),
    f: () => explorer.toggleFullScreen(),
    n: () => stepCursor(explorer, 1),
    p: () => stepCursor(explorer, -1),
    enter: () => Number.isInteger(hover.row) && explorer.pick(hover.row, event.shiftKey),
    escape: () => (explorer.isFull ? explorer.toggleFullScreen() : explorer.select([], { labels: [] })),
  };
  const act = acts[event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  act();
}

// Through a selection of several, or a lone object's neighbours, or else all the dots in view.
function stepCursor({ area, cloud, hover, neighbours, selected }, step) {
  const isInView = (row) =>
    cloud.x[row] >= 0 && cloud.x[row] <= area.width && cloud.y[row] >= 0 && cloud.y[row] <= area.height;
  const rows = selected.length > 2 ? selected : neighbours.true.length ? neighbours.true : cloud.shown.filter(isInView);
  const at = rows.indexOf(hover.row);
  if (rows.length) hover.of(rows.at((at < 0 ? Math.min(step, 0) : at + step) % rows.length));
}
