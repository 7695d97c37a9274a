// Tells Python how much room there is, when that differs from what it took it to be.

class Room {
  constructor(root, resized) {
    this.root = root;
    this.timers = new Timers();
    this.watcher = new ResizeObserver(() => this.timers.later("resize", () => (this.report(), resized?.())));
    this.watcher.observe(root);
  }

  update(known, send) {
    Object.assign(this, { known, send, reported: null });
    this.report();
  }

  report() {
    const room = [this.root.clientWidth, window.innerHeight];
    if (!room[0] || this.root.classList.contains("mds-full")) return;
    // A phone's address bar changes the height at every scroll, so that must differ by more.
    const differs = this.known?.some((known, at) => Math.abs(known - room[at]) > [4, room[0] < 640 ? 90 : 12][at]);
    if (differs && !isSame(room, this.reported)) this.send("room", (this.reported = room));
  }

  destroy() {
    this.watcher.disconnect();
    this.timers.stop();
  }
}
