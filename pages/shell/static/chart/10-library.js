// The chart's files are joined in the order of their names, after those of mds_core/figures/explorer, as one module.

const plotly = new Promise((resolve) => {
  if (window.MdsPlotly) resolve(window.MdsPlotly);
  else window.addEventListener("mds-plotly", () => resolve(window.MdsPlotly), { once: true });
});

// The page's colours, which only the browser knows.
function themeOf(root) {
  const style = getComputedStyle(root);
  const [ink, paper] = ["--st-text-color", "--st-background-color"].map((name) => style.getPropertyValue(name).trim());
  return { ink, paper };
}
