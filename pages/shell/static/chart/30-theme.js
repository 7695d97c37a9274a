// The page's colours, which only the browser knows. Python draws for white.

function themeOf(root) {
  const style = getComputedStyle(root);
  const [ink, paper] = ["--st-text-color", "--st-background-color"].map((name) => style.getPropertyValue(name).trim());
  return { ink, paper };
}

function applyTheme(layout, { ink, paper }) {
  layout.paper_bgcolor = paper;
  layout.font.color = ink;
  for (const label of labelsOf(layout)) {
    if (label.bgcolor) label.bgcolor = `${paper}cc`;
  }
}
