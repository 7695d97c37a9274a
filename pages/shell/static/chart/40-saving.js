// A figure as a file. `file` has its name, and may have a PNG's scale and resolution and an SVG's physical size.

// A PNG's signature and header chunk, after which its resolution goes.
const PNG_HEADER = 33;

async function imageOf(figure, format, scale = 1) {
  // WebGL dots would go into an SVG as a picture.
  const data = figure.data.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));
  const { width, height } = figure.layout;
  return (await plotly).toImage({ data, layout: figure.layout }, { format, width, height, scale, imageDataOnly: true });
}

async function save(figure, format, file) {
  const image = await imageOf(figure, format, format === "png" ? (file.scale ?? 4) : 1);
  const parts = format === "png" ? pngParts(image, file.resolution ?? "") : [svgText(image, file.sides)];
  const href = URL.createObjectURL(new Blob(parts, { type: format === "png" ? "image/png" : "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: `${file.name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function pngParts(image, resolution) {
  const [png, chunk] = [image, resolution].map(bytesOf);
  return [png.subarray(0, PNG_HEADER), chunk, png.subarray(PNG_HEADER)];
}

function svgText(image, sides) {
  return sides ? image.replace(/width="[\d.]+" height="[\d.]+"/, sides) : image;
}

function downloadButtons(figure, name) {
  const titles = { png: "Download this figure at high resolution", svg: "Download this figure as vectors" };
  const button = ([format, title]) => ({
    text: format.toUpperCase(),
    title,
    act: () => save(figure(), format, { name: name() }),
  });
  return Object.entries(titles).map(button);
}
