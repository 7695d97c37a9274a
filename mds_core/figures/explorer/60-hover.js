// The card on what the pointer, or the keyboard's cursor, is at. Screen readers read it out.

class Hover {
  constructor(explorer) {
    this.explorer = explorer;
    this.card = element(explorer.overlay, "div", { className: "mds-hover", role: "status", hidden: true });
  }

  at(pixel) {
    const { cloud } = this.explorer;
    const [row, other] = [this.explorer.rowAt(pixel, 12), this.otherAt(pixel)];
    const gap = row === null ? Infinity : Math.hypot(cloud.x[row] - pixel[0], cloud.y[row] - pixel[1]);
    if (other && other.gap < gap) this.show(other.pixel, other.lines, null);
    else if (row === null) this.hide();
    else this.of(row);
  }

  of(row) {
    const { brief, cloud, open } = this.explorer;
    const lines = brief.details.map(open).map(({ title, values, texts }) => `${title}: ${written(values[row], texts)}`);
    this.show([cloud.x[row], cloud.y[row]], [cloud.labels[row], ...lines], row);
  }

  // An arrow's tip, a new row or the like, whose text is in Plotly's markup.
  otherAt([x, y]) {
    const { cloud } = this.explorer;
    let found = null;
    for (const trace of cloud.traces.filter(({ hovertext }) => hovertext)) {
      trace.hovertext.forEach((text, at) => {
        const pixel = pixelOf(cloud.projection, [trace.x[at], trace.y[at], trace.z?.[at]]);
        const gap = Math.hypot(pixel[0] - x, pixel[1] - y);
        if (gap < (found?.gap ?? 12)) found = { pixel, gap, text };
      });
    }
    const plain = (markup) => new DOMParser().parseFromString(markup, "text/html").body.textContent;
    return found && { ...found, lines: found.text.split("<br>").map(plain) };
  }

  show([x, y], [heading, ...lines], row) {
    const [{ area, plot }, { card }] = [this.explorer, this];
    this.row = row;
    card.replaceChildren();
    element(card, "b", { textContent: heading });
    card.append(lines.map((line) => `\n${line}`).join(""));
    card.hidden = false;
    const left = x + 14 + card.offsetWidth > area.width ? x - 14 - card.offsetWidth : x + 14;
    const top = clamp(y - card.offsetHeight / 2, 0, area.height - card.offsetHeight);
    card.style.transform = `translate(${Math.max(left, -area.left)}px, ${top}px)`;
    plot.classList.toggle("mds-pointing", row !== null);
  }

  hide() {
    this.card.hidden = true;
    this.row = null;
    this.explorer.plot.classList.remove("mds-pointing");
  }
}

// As `written` in marks.py.
function written(value, texts) {
  if (Number.isNaN(value)) return "(blank)";
  if (texts) return texts[value];
  return Math.abs(value) >= 1e5 && Math.abs(value) < 1e15 ? value.toFixed(0) : String(Number(value.toPrecision(6)));
}
