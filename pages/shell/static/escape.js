// A download takes the focus out of a dialog, which then no longer hears Escape.

export default function ({ parentElement }) {
  function close(event) {
    if (event.key !== "Escape" || event.target !== document.body) return;
    parentElement.closest("[role=dialog]")?.querySelector("button[aria-label=Close]")?.click();
  }
  document.addEventListener("keydown", close);
  return () => document.removeEventListener("keydown", close);
}
