// A picture as it will be saved, with the buttons that save it.

class Picture {
  constructor(parent) {
    this.root = element(parent, "div", { className: "mds-picture" });
    const buttons = element(this.root, "div");
    for (const format of ["png", "svg"]) {
      const onclick = () => save(JSON.parse(this.data.figure), format, this.data.file);
      element(buttons, "button", { textContent: `Download ${format.toUpperCase()}`, onclick });
    }
    this.image = element(this.root, "img", { alt: "The picture as it will be saved" });
  }

  async update(data) {
    const isSame = data.figure === this.data?.figure;
    this.data = data;
    if (isSame) return;
    const svg = await imageOf(JSON.parse(data.figure), "svg");
    if (data.figure === this.data.figure) this.image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  }

  destroy() {
    this.root.remove();
  }
}
