// A tab's files, in IndexedDB. They are encrypted under a key in sessionStorage, which goes when the tab is closed.

const KEY = "mds-key";
// What a closed tab left behind cannot be read. It is swept out once no sleeping tab is likely to want it.
const STALE_MS = 7 * 24 * 3600 * 1000;

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

const randomBytes = (length) => crypto.getRandomValues(new Uint8Array(length));

class Vault {
  // Fails where the browser allows no storage, or no encryption: on plain HTTP, but for localhost.
  static async open() {
    const request = indexedDB.open("mds-explorer");
    request.onupgradeneeded = () => request.result.createObjectStore("files", { keyPath: ["tab", "digest"] });
    const vault = Object.assign(new Vault(), { database: await finished(request) });
    const { tab, secret } = JSON.parse(sessionStorage.getItem(KEY)) ?? {};
    // A duplicated tab starts with the first one's sessionStorage, and must not erase that one's files.
    await vault.become(tab && (await Vault.claim(tab)) ? tab : await Vault.newTab(), secret ?? [...randomBytes(32)]);
    const open = new Set((await navigator.locks.query()).held.map((lock) => lock.name));
    const files = await vault.all();
    await vault.write((store) => {
      for (const file of files) {
        if (file.tab === tab) store.put({ ...file, tab: vault.tab, touched: Date.now() });
        else if (!open.has(file.tab) && Date.now() - file.touched > STALE_MS) store.delete([file.tab, file.digest]);
      }
    });
    return vault;
  }

  static claim(tab) {
    return new Promise((resolve) => {
      // After a reload, the page before may take a moment to let go.
      const held = () => new Promise(() => resolve(true));
      navigator.locks.request(tab, { signal: AbortSignal.timeout(300) }, held).catch(() => resolve(false));
    });
  }

  static async newTab() {
    const tab = `mds-${crypto.randomUUID()}`;
    await Vault.claim(tab);
    return tab;
  }

  async become(tab, secret) {
    this.tab = tab;
    this.key = await crypto.subtle.importKey("raw", new Uint8Array(secret), "AES-GCM", false, ["encrypt", "decrypt"]);
    sessionStorage.setItem(KEY, JSON.stringify({ tab, secret }));
  }

  all() {
    return finished(this.database.transaction("files").objectStore("files").getAll());
  }

  write(change) {
    const transaction = this.database.transaction("files", "readwrite");
    change(transaction.objectStore("files"));
    return finished(transaction);
  }

  async own() {
    return (await this.all()).filter((file) => file.tab === this.tab);
  }

  async put(digest, blob) {
    const iv = randomBytes(12);
    const sealed = new Blob([await crypto.subtle.encrypt({ name: "AES-GCM", iv }, this.key, await blob.arrayBuffer())]);
    await this.write((store) => store.put({ tab: this.tab, digest, iv, sealed, touched: Date.now() }));
  }

  async get(digest) {
    const { iv, sealed } = (await this.own()).find((file) => file.digest === digest);
    return new Blob([await crypto.subtle.decrypt({ name: "AES-GCM", iv }, this.key, await sealed.arrayBuffer())]);
  }

  // Returns the digests that are held.
  async keepOnly(digests) {
    const held = (await this.own()).map((file) => file.digest);
    const spare = held.filter((digest) => !digests.includes(digest));
    if (spare.length) await this.write((store) => spare.forEach((digest) => store.delete([this.tab, digest])));
    // A deleted record can linger in the browser's own files. Without its key, it is gone all the same.
    if (spare.length && spare.length === held.length) await this.become(this.tab, [...randomBytes(32)]);
    return held.filter((digest) => digests.includes(digest));
  }
}
