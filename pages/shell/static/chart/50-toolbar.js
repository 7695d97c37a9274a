// The buttons over a chart.

const TOOLS = { zoom: "Zoom", pan: "Pan", lasso: "Lasso" };

function drawToolbar(chart) {
  const { toolbar, data } = chart;
  const button = (textContent, title, onclick) => element(toolbar, "button", { textContent, title, onclick });
  toolbar.replaceChildren();
  if (data.is_map) {
    for (const [tool, text] of chart.is3d ? [] : Object.entries(TOOLS)) {
      if (tool === "lasso" && !data.is_editable) continue;
      button(text, `Drag to ${tool}`, () => chart.choose(tool)).ariaPressed = tool === chart.tool;
    }
    button("Reset view", "Show the whole map", () => chart.gestures.reset());
  }
  if (data.is_map && data.is_editable) {
    button("Picture", "Download this map for a slide or a journal", () => chart.send("picture", true));
    return;
  }
  const download = (format) => {
    const figure = JSON.parse(chart.data.figure);
    figure.layout.width = chart.root.clientWidth;
    save(figure, format, { name: data.name });
  };
  button("PNG", "Download this figure at high resolution", () => download("png"));
  button("SVG", "Download this figure as vectors", () => download("svg"));
}
