// All that reads Plotly's private fields. Check these when Plotly is upgraded.

const internals = {
  // Their arrays are decoded, unlike those of `plot.data`.
  hiddenTraces: (plot) => plot._fullData.filter((trace) => trace.visible === "legendonly"),

  zoom: (plot) => [...plot._fullLayout.xaxis.range, ...plot._fullLayout.yaxis.range],

  labelWidth(plot, index) {
    const kind = plot._fullLayout.scene ? "annotation-scene" : "annotation";
    return plot.querySelector(`.${kind}[data-index="${index}"] .annotation-text`)?.getBBox().width ?? 0;
  },

  // Where the camera is now. The layout has where it was when Plotly last announced it.
  camera(plot) {
    const camera = plot._fullLayout.scene?._scene.getCamera();
    return camera && ["eye", "center", "up"].flatMap((name) => [..."xyz"].map((axis) => camera[name][axis]));
  },
};
