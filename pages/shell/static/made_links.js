// The short links that were made in this browser, and the dashboard's own address.

function addressOf(page, basePath) {
  // Community Cloud frames the app under this prefix, and passes a fragment on to it.
  let path = location.pathname.replace(/^\/~\/\+/, "");
  if (path.endsWith(`/${page}`) && path !== `/${basePath}`) path = path.slice(0, -page.length);
  return location.origin + path.replace(/\/?$/, "/");
}

// `changes` has a record for each link that the server has made or updated, and null for each that is gone.
function kept(key, changes) {
  try {
    const links = JSON.parse(localStorage.getItem(key)) ?? {};
    for (const [secret, link] of Object.entries(changes)) {
      if (!link) delete links[secret];
      else if (!(links[secret]?.changed > link.changed)) links[secret] = link;
    }
    const living = Object.entries(links).filter(([, link]) => !link.expires || link.expires > Date.now() / 1000);
    if (living.length) localStorage.setItem(key, JSON.stringify(Object.fromEntries(living)));
    else localStorage.removeItem(key);
    return living.map(([, link]) => link);
  } catch {
    return null; // The browser allows no storage, or it is full.
  }
}

export default function ({ data, setStateValue }) {
  const base = addressOf(data.page, data.basePath);
  const answer = JSON.stringify({ base, links: kept(`mds-links ${base}`, data.changes) });
  if (answer !== data.heard) setStateValue("answer", answer);
}
