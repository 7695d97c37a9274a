// Text with a button that copies it. Streamlit's own button goes when tables' unguarded CSV button is turned off.

export default function ({ data, parentElement }) {
  const root = Object.assign(document.createElement("div"), { className: `mds-copy mds-${data.look}` });
  const text = Object.assign(document.createElement("code"), { textContent: data.text });
  const button = Object.assign(document.createElement("button"), { textContent: data.label });
  button.onclick = () => {
    getSelection().selectAllChildren(text);
    // `navigator.clipboard` does not exist on a server without TLS.
    if (document.execCommand("copy")) button.textContent = "Copied";
  };
  root.append(text, button);
  parentElement.replaceChildren(root);
}
