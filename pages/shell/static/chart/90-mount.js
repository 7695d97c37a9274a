// What Streamlit calls, with each new figure.

const mounted = new WeakMap();

export default function ({ data, parentElement, setTriggerValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, new (data.file ? Picture : Chart)(parentElement));
  const shown = mounted.get(parentElement);
  shown.update(data, setTriggerValue);
  return () => {
    shown.destroy();
    mounted.delete(parentElement);
  };
}
