// The buttons over the map.

const FLAT_TOOLS = { zoom: "Zoom", pan: "Pan" };

function buttonsOf(explorer) {
  const { box, brief, flight, host, tool, view } = explorer;
  const toolButton = ([name, text]) => ({
    text,
    title: `Drag to ${name}`,
    isPressed: tool === name,
    act: () => explorer.choose(box && explorer.tool === name ? false : name),
  });
  const axisButton = (name, at) => ({ text: `${at + 1}`, title: `Look along ${name}`, act: () => flight.along(at) });
  return [
    ...(box ? [{ text: "Look along" }, ...brief.axes.map(axisButton)] : Object.entries(FLAT_TOOLS).map(toolButton)),
    box && { text: "Spin", title: "Turn the map slowly", isPressed: view.spin, act: () => flight.toggleSpin() },
    host.isEditable && toolButton(["lasso", "Lasso"]),
    { text: "Reset view", title: "Show the whole map", act: () => flight.home() },
    {
      text: "Full screen",
      title: "Fill the screen with the map",
      isPressed: explorer.isFull,
      act: () => explorer.toggleFullScreen(),
    },
    ...(explorer.isFull ? [] : host.buttons),
  ].filter(Boolean);
}

// The buttons stay the same elements for as long as they can, so that the keyboard keeps its place.
function drawButtons(parent, buttons) {
  const texts = buttons.map(({ text }) => text);
  if (
    !isSame(
      texts.slice(0, parent.children.length),
      [...parent.children].map((node) => node.textContent).slice(0, texts.length),
    )
  ) {
    parent.replaceChildren();
  }
  while (parent.children.length > buttons.length) parent.lastChild.remove();
  buttons.forEach(({ text, title = "", isPressed = null, act }, at) => {
    const node = parent.children[at] ?? element(parent, act ? "button" : "span", { textContent: text });
    Object.assign(node, { title, onclick: act, ariaPressed: isPressed, ariaLabel: text.length === 1 ? title : null });
  });
}
