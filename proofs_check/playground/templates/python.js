// Python in a worker, so that the page never waits for it. It takes one question at a time.

class Python {
  #worker = null;
  #resolve = null;

  get isBusy() {
    return this.#resolve !== null;
  }

  prepare() {
    this.#worker ??= this.#start();
  }

  ask(tool, fields) {
    this.prepare();
    this.#worker.postMessage({ tool, fields });
    return new Promise((resolve) => (this.#resolve = resolve));
  }

  // A page that is opened from a file cannot interrupt a worker. It can only end it, and start another.
  stop(answer = { error: "Stopped." }) {
    this.#worker?.terminate();
    this.#worker = null;
    this.#settle(answer);
  }

  #start() {
    // From a file, only a worker whose address is data: may be a module.
    const source = encodeURIComponent(document.querySelector("#worker").textContent);
    const worker = new Worker(`data:text/javascript,${source}`, { type: "module" });
    const fail = (cause) => this.stop({ error: `Python failed in this browser:\n${cause}` });
    worker.onerror = ({ message }) => fail(message);
    worker.onmessage = ({ data }) => (data.fault ? fail(data.fault) : this.#settle(data));
    worker.postMessage([...document.querySelectorAll(".bundle")].map((bundle) => bundle.textContent));
    return worker;
  }

  #settle(answer) {
    this.#resolve?.(answer);
    this.#resolve = null;
  }
}
