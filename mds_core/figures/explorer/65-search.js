// The search box. Matches are marked as they are typed; Enter selects them and flies there.

const MOST_SUGGESTED = 30;

class Search {
  matches = [];

  constructor(explorer, parent) {
    this.explorer = explorer;
    const box = element(parent, "div", { className: "mds-search" });
    this.field = element(box, "input", {
      type: "search",
      placeholder: "Find an object",
      ariaLabel: "Find an object",
      autocomplete: "off",
    });
    this.suggestions = element(box, "datalist", { id: `mds-matches-${Math.random().toString(36).slice(2)}` });
    this.count = element(box, "span", { role: "status" });
    this.field.setAttribute("list", this.suggestions.id);
    // Choosing a suggestion replaces the text.
    this.field.oninput = ({ inputType = "insertReplacementText" }) =>
      inputType === "insertReplacementText" ? this.go() : this.mark();
    this.field.addEventListener("keydown", ({ key, shiftKey }) => key === "Enter" && this.go(shiftKey));
  }

  get text() {
    return this.field.value.trim();
  }

  mark() {
    const [{ cloud }, text] = [this.explorer, this.text.toLowerCase()];
    this.matches = text ? cloud.named((name) => name.includes(text)) : [];
    const options = Array.from(this.matches.slice(0, MOST_SUGGESTED), (row) => {
      const [label, beside] = [cloud.labels[row], cloud.texts[row]];
      return new Option(beside === label ? "" : beside, label);
    });
    this.suggestions.replaceChildren(...options);
    this.say(text ? this.matches.length : null);
    this.explorer.paint();
  }

  // An exact match stands alone: "Shop 7" is not "Shop 70". As `matching` in finding.py.
  go(adds = false) {
    const [{ explorer }, text] = [this, this.text.toLowerCase()];
    if (!text) return this.mark();
    const exact = explorer.cloud.named((name) => name === text);
    const rows = exact.length ? exact : explorer.cloud.named((name) => name.includes(text));
    this.matches = [];
    // Python knows the objects that a sample leaves out.
    const mayBeUndrawn = explorer.host.isSample?.();
    this.say(mayBeUndrawn ? null : rows.length);
    if (rows.length || mayBeUndrawn) explorer.select(rows, { text: this.text }, adds);
    this.isAwaited = mayBeUndrawn && !rows.length;
    if (rows.length) explorer.flight.to(rows);
  }

  say(count) {
    this.count.textContent =
      count === null ? "" : count === 1 ? "1 match" : `${count ? count.toLocaleString("en") : "No"} matches`;
  }

  // Rows mean other objects in another cloud.
  clear() {
    this.matches = [];
    this.say(null);
  }
}
