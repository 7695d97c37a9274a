// The browser's side of session/keeping.py and session/greeting.py. Each use of the component has one task.

const work = (window.mdsWork ??= new Work());
const lastTasks = new WeakMap();

export default function ({ data, key, parentElement, setStateValue }) {
  // This runs again at every rerun, and an answer causes one. But an answer is lost with its component, whose key
  // changes when a cold server's first run, which is without app.py, gives way to the second.
  const task = data.ask || data.wanted ? key + JSON.stringify(data) : null;
  const isNew = task !== lastTasks.get(parentElement);
  lastTasks.set(parentElement, task);
  if (data.holdsLink) holdLink();
  if (data.ask && isNew) {
    releaseLink();
    setStateValue("answer", { visit: data.ask, work: work.text, link: unopenedLink(Boolean(work.text)) });
  }
  if (data.work) {
    work.keep(data);
    settleAddress(data);
  }
  if (data.wanted && isNew) handOver(data, setStateValue);
  if (data.listen) return listen(setStateValue);
}

function listen(setStateValue) {
  // A host that frames the app sets the fragment late.
  window.onhashchange = () => {
    const link = unopenedLink(true);
    if (link) setStateValue("link", link);
  };
  // Streamlit does not rerun an idle page when it reconnects, so the next click would meet a session that is gone.
  const app = document.querySelector("[data-test-connection-state]");
  const watcher = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setStateValue("woke", Date.now());
  });
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => watcher.disconnect();
}

async function handOver({ wanted, uploader }, setStateValue) {
  const held = new DataTransfer();
  const lacking = [];
  for (const [digest, name] of Object.entries(wanted)) {
    const blob = await work.file(digest);
    if (blob) held.items.add(new File([blob], name));
    else lacking.push(digest);
  }
  // What is left is asked for again once these have arrived.
  if (!held.files.length) return setStateValue("lacking", lacking);
  const input = await appearing(`.st-key-${uploader} input[type=file]`);
  input.files = held.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

async function appearing(selector) {
  while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 15));
  return document.querySelector(selector);
}
