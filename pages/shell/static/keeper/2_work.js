// A tab's work: the recipe's history in sessionStorage, and its files in the vault. Python decides what is kept.

const WORK = "mds-work";
const LEFT = "mds-left";
// "Reopen closed tab" brings sessionStorage back, and looks to a page like Back. Only the time away tells them apart.
const LONGEST_AWAY_MS = 10 * 60 * 1000;
const MOST_CANDIDATES = 8;

// Storage can be full or forbidden. The work then lasts as long as the page, and `isSafe` says so.
function attempt(act) {
  try {
    return act();
  } catch {
    return null;
  }
}

class Work {
  constructor() {
    attempt(() => {
      if (Date.now() - (sessionStorage.getItem(LEFT) ?? Infinity) > LONGEST_AWAY_MS) this.forget();
      sessionStorage.removeItem(LEFT);
    });
    this.text = attempt(() => sessionStorage.getItem(WORK));
    this.files = [];
    this.blobs = new Map();
    this.stored = [];
    this.candidates = [];
    this.queue = this.vault = Vault.open().catch(() => null);

    // The server is sent each upload and says which to keep, so no file has to come back over the network.
    const saw = (files) => (this.candidates = [...(files ?? []), ...this.candidates].slice(0, MOST_CANDIDATES));
    document.addEventListener("change", (event) => saw(event.target.files), true);
    document.addEventListener("drop", (event) => saw(event.dataTransfer?.files), true);
    document.addEventListener("input", ({ target }) => target.matches("textarea") && (this.typed = target.value), true);
    addEventListener("pagehide", () => attempt(() => sessionStorage.setItem(LEFT, Date.now())));
    addEventListener("pageshow", () => attempt(() => sessionStorage.removeItem(LEFT)));
    addEventListener("beforeunload", (event) => this.isSafe() || event.preventDefault());
  }

  forget() {
    [WORK, KEY].forEach((name) => sessionStorage.removeItem(name));
  }

  isSafe() {
    const inUse = this.files.filter((file) => file.isInUse);
    return !inUse.length || (this.isWritten && inUse.every((file) => this.stored.includes(file.digest)));
  }

  keep({ version, work, files }) {
    if (this.version?.[0] === version[0] && this.version[1] >= version[1]) return;
    Object.assign(this, { version, text: work, files });
    // An older copy must not outlive one that did not fit: it could show what has since been withheld.
    attempt(() => sessionStorage.removeItem(WORK));
    this.isWritten = attempt(() => sessionStorage.setItem(WORK, work) ?? true);
    this.queue = this.queue.then(() => this.store()).catch(() => null);
  }

  async store() {
    const digests = this.files.map((file) => file.digest);
    for (const digest of this.blobs.keys()) if (!digests.includes(digest)) this.blobs.delete(digest);
    const vault = await this.vault;
    this.stored = (await vault?.keepOnly(digests)) ?? [];
    for (const { digest, size } of this.files) {
      if (this.stored.includes(digest)) continue;
      if (!this.blobs.has(digest)) await this.recognize(digest, size);
      if (vault && this.blobs.has(digest)) await vault.put(digest, this.blobs.get(digest)).then(() => this.stored.push(digest), () => null);
    }
    document.documentElement.dataset.mdsKept = Boolean(this.isSafe());
  }

  async recognize(digest, size) {
    const file = [...this.candidates, new Blob([this.typed ?? ""])].find((each) => size && each.size === size);
    this.candidates = this.candidates.filter((each) => each !== file);
    // A `File` stands for what is on disk, and cannot be read once that has been edited.
    if (file) this.blobs.set(digest, new Blob([await file.arrayBuffer()]));
  }

  async file(digest) {
    await this.queue;
    return this.blobs.get(digest) ?? (await (await this.vault)?.get(digest).catch(() => null));
  }
}
