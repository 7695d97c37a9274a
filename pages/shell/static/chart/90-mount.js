// What Streamlit calls, with each new figure.

const mounted = new WeakMap();

export default function (component) {
  const { data, parentElement } = component;
  const Kind = data.file ? Picture : data.brief ? MapChart : Chart;
  if (!mounted.has(parentElement)) mounted.set(parentElement, new Kind(parentElement, data));
  const shown = mounted.get(parentElement);
  shown.update(data, component);
  return () => {
    shown.destroy();
    mounted.delete(parentElement);
  };
}
