// The page's end of worker.js. Python starts when first wanted, and again after it has been ended.

window.mlnotesPython = (() => {
  const SECONDS = 30; // for one run, once Python has loaded
  const FAILURES = {
    loading: "Python could not be loaded. Check your connection and try again. If that fails, reload the page.",
    running: "Python crashed, perhaps because your code filled the memory or called itself without end. Mend it and try again.",
    late: `Your code was stopped after ${SECONDS} seconds. Look for a loop that never ends, or a calculation that is far too large.`,
    stopped: "You stopped it.",
  };
  let worker;
  let loaded = false;
  let queue = Promise.resolve();

  function end() {
    worker?.terminate();
    [worker, loaded] = [undefined, false];
  }

  function prepare(url) {
    worker ??= Object.assign(new Worker(url, { type: "module" }), { onerror: end });
  }

  function send(url, request, onState, signal) {
    return new Promise((resolve) => {
      let state = "loading";
      let timer;
      function finish(reply) {
        clearTimeout(timer);
        signal.onabort = null;
        resolve(reply);
      }
      function fail(id, error = "") {
        end();
        finish({ status: "unchecked", id, message: FAILURES[id], error });
      }
      signal.onabort = () => fail("stopped");
      onState(loaded ? "running" : "loading");
      try {
        prepare(url);
      } catch (error) {
        return fail(state, String(error));
      }
      worker.onerror = (event) => fail(state, event.message);
      worker.onmessage = ({ data }) => {
        if (data.state === "done") return finish(data.reply);
        if (data.state === "failed") return fail(state, data.reason);
        loaded = true;
        onState((state = data.state));
        timer = setTimeout(fail, SECONDS * 1000, "late");
      };
      worker.postMessage(request);
    });
  }

  // Gives a reply whatever happens. `onState` hears "waiting", "loading" and "running".
  function ask(url, request, onState, signal) {
    onState("waiting");
    return new Promise((resolve) => {
      signal.onabort = () => resolve({ status: "unchecked", id: "stopped", message: FAILURES.stopped });
      queue = queue.then(() => signal.aborted || send(url, request, onState, signal).then(resolve));
    });
  }

  return { ask, prepare };
})();
