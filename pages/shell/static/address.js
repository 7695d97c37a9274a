// Passes the address bar's #fragment to Python, which the browser does not send. A host that frames the app sets it late.

export default function ({ setStateValue }) {
  const report = () => {
    if (location.hash.includes("=") && location.hash !== window.mdsFragment) {
      window.mdsLinkStamp = Date.now();
      setStateValue("link", { fragment: location.hash, stamp: window.mdsLinkStamp });
    }
    window.mdsFragment = location.hash;
  };
  window.onhashchange = report;
  report();
}
