// Loads plotly.js from this server, once for each version.

export default function ({ data }) {
  window.mdsPlotlyLoading ??= load(data).catch(() => (window.mdsPlotlyLoading = null));
}

async function load({ path }) {
  // Streamlit's own script shows where the app's root is, under any base path or frame.
  const root = new URL("../../", document.querySelector("script[src*='static/js/']").src);
  // The server states no lifetime, so a script tag alone would download the library at every visit.
  let response = await fetch(new URL(path, root), { cache: "force-cache" });
  if (!response.ok) response = await fetch(new URL(path, root), { cache: "reload" });
  const script = Object.assign(document.createElement("script"), { src: URL.createObjectURL(await response.blob()) });
  await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
  URL.revokeObjectURL(script.src);
  if (!window.Plotly) throw new Error("plotly.js did not load");
  window.MdsPlotly = window.Plotly;
  dispatchEvent(new Event("mds-plotly"));
}
