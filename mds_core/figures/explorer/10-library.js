// What the explorer's files share. They are joined in the order of their names, as one script.

function element(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const mix = (from, to, share) => from + (to - from) * share;
const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const hasFingers = () => matchMedia("(pointer: coarse)").matches;

// Timers by name: starting one again puts it off.
class Timers {
  running = {};

  later(name, act, delay = 150) {
    clearTimeout(this.running[name]);
    this.running[name] = setTimeout(act, delay);
  }

  stop() {
    Object.values(this.running).forEach(clearTimeout);
  }
}
