// What lies over the dots and is never hidden by them: rings, neighbours, search matches and the lasso's line.

const MOST_RINGED = 2000;

class Marks {
  constructor(explorer) {
    this.explorer = explorer;
    this.canvas = element(explorer.overlay, "canvas");
    this.pen = this.canvas.getContext("2d");
    this.key = element(explorer.overlay, "div", { className: "mds-key" });
  }

  paint() {
    const { area, brief, cloud, player, pointer, search, selected, theme } = this.explorer;
    const [{ pen, canvas }, { colors }] = [this, brief];
    [canvas.width, canvas.height] = [area.width * devicePixelRatio, area.height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    const { true: near, false: falselyNear } = this.explorer.neighbours;
    // A crowd fades, or it would bury the few that are marked.
    const isBuried = cloud.size > CROWD && (selected.length || search.matches.length);
    if (isBuried || player.position !== null) {
      Object.assign(pen, { fillStyle: theme.paper, globalAlpha: player.position === null ? 0.55 : 0.7 });
      pen.fillRect(0, 0, area.width, area.height);
      pen.globalAlpha = 1;
    }
    player.paint(this);
    for (const row of near) this.line([selected[0], row].map(this.pixel), colors.true, 1.8);
    if (selected.length === 2) this.line([...selected].map(this.pixel), colors.selected, 1.2);
    if (selected.length <= 2 && this.explorer.box) selected.forEach((row) => this.plumb(row));
    if (isBuried || this.explorer.box) [near, falselyNear, selected].forEach((rows) => this.dots(rows));
    this.rings(falselyNear, colors.false, 8, true);
    this.rings(search.matches, theme.ink, 7);
    this.rings(selected, colors.selected, selected.length < 30 ? 9 : 6);
    if (pointer.lasso) this.line([...pointer.lasso, pointer.lasso[0]], theme.ink, 1.2, [4, 3]);
    this.explain([
      [selected.length, "○", "Selected", colors.selected],
      [near.length, "—", "True neighbour", colors.true],
      [falselyNear.length, "□", "False neighbour", colors.false],
    ]);
  }

  pixel = (row) => [this.explorer.cloud.x[row], this.explorer.cloud.y[row]];

  line(pixels, strokeStyle, lineWidth, dashes = []) {
    const pen = Object.assign(this.pen, { strokeStyle, lineWidth });
    pen.setLineDash(dashes);
    pen.beginPath();
    for (const pixel of pixels) pen.lineTo(...pixel);
    pen.stroke();
    pen.setLineDash([]);
  }

  // Down to the floor, to show where the object is on the 2D map.
  plumb(row) {
    const { brief, cloud } = this.explorer;
    const foot = pixelOf(cloud.projection, [...cloud.placeOf(row).slice(0, 2), brief.floor]);
    this.line([this.pixel(row), foot], brief.colors.selected, 1, [3, 3]);
    this.disc(foot, 2, brief.colors.selected);
  }

  disc(pixel, radius, fillStyle) {
    const pen = Object.assign(this.pen, { fillStyle, strokeStyle: this.explorer.theme.paper, lineWidth: 1 });
    pen.beginPath();
    pen.arc(...pixel, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  // Again, in front of whatever covers them.
  dots(rows) {
    const { brief, cloud } = this.explorer;
    if (rows.length > MOST_RINGED) return;
    for (const row of rows)
      this.disc(this.pixel(row), rows.length < 30 ? 5 : 3.5, cloud.colorOf(row, brief.layout.coloraxis));
  }

  // So many rings would be a blot, so a great number of dots are painted over instead.
  rings(rows, color, radius, isSquare = false) {
    const pen = Object.assign(this.pen, {
      strokeStyle: color,
      fillStyle: color,
      lineWidth: rows.length < 30 ? 2 : 1.2,
    });
    for (const row of rows) {
      const [x, y] = this.pixel(row);
      if (rows.length > MOST_RINGED) pen.fillRect(x - 1, y - 1, 2, 2);
      else if (isSquare) pen.strokeRect(x - radius, y - radius, 2 * radius, 2 * radius);
      else {
        pen.beginPath();
        pen.arc(x, y, radius, 0, 2 * Math.PI);
        pen.stroke();
      }
    }
  }

  explain(entries) {
    const listed = entries.filter(([count]) => count);
    if (isSame(listed, this.listed)) return;
    this.key.replaceChildren();
    for (const [, sign, name, color] of (this.listed = listed)) {
      const entry = element(this.key, "span");
      element(entry, "b", { textContent: sign }).style.color = color;
      entry.append(` ${name}`);
    }
  }
}
