// The address bar's #fragment, which a browser does not send to the server.

// A link that has been opened stays in the address bar. At a reload or a step back, the work stands in its place.
function unopenedLink(hasWork) {
  const isOpened = hasWork && history.state?.mdsOpened === location.hash;
  if (!location.hash.includes("=") || isOpened) return null;
  window.mdsLinkStamp = Date.now();
  return (unopenedLink.last = { fragment: location.hash, stamp: window.mdsLinkStamp });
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
