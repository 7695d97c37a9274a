// What the other files of this folder share. They are joined in the order of their names, as one module.

const plotly = new Promise((resolve) => {
  if (window.MdsPlotly) resolve(window.MdsPlotly);
  else window.addEventListener("mds-plotly", () => resolve(window.MdsPlotly), { once: true });
});

function element(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Labels belong to the scene in 3D.
function labelsOf(layout) {
  return (layout.scene ?? layout).annotations ?? [];
}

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
