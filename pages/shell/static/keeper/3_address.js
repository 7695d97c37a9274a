// The address bar's #fragment, which a browser does not send to the server.

const HELD_LINK = "mds-link";

function holdLink() {
  attempt(() => sessionStorage.setItem(HELD_LINK, location.hash));
}

// Puts back the link that the visitor came with, before they were sent to log in.
function releaseLink() {
  const held = attempt(() => sessionStorage.getItem(HELD_LINK));
  attempt(() => sessionStorage.removeItem(HELD_LINK));
  if (held && !location.hash.includes("=")) history.replaceState({}, "", held);
}

// A link that has been opened stays in the address bar. At a reload or a step back, the work stands in its place.
function unopenedLink(hasWork) {
  const isOpened = hasWork && history.state?.mdsOpened === location.hash;
  if (!location.hash.includes("=") || isOpened) return null;
  return (unopenedLink.last = { fragment: location.hash, stamp: Date.now() });
}

// `heard` is the stamp of the last link that Python has acted on, and `link` the one that the data on screen came by.
function settleAddress({ heard, link }) {
  if (unopenedLink.last?.stamp === heard && unopenedLink.last.fragment === location.hash) {
    history.replaceState({ ...history.state, mdsOpened: location.hash }, "");
  }
  if (history.state?.mdsOpened === location.hash && link !== location.hash) {
    history.replaceState({}, "", location.pathname + location.search);
  }
}
