// What a reader has typed, kept in localStorage as plain text under `mlnotes/CHAPTER/TASK/FIELD`,
// and the count of what is done beside each link to a chapter.

window.mlnotesAnswers = (() => {
  const unsaved = new Map(); // what the browser would not store lasts as long as the page
  const listeners = [];
  const changed = () => listeners.forEach((listener) => listener());
  const keyOf = (...parts) => ["mlnotes", ...parts].join("/");

  function stored(read, otherwise) {
    try {
      return read(localStorage);
    } catch {
      return otherwise;
    }
  }

  function get(chapter, task, field) {
    const key = keyOf(chapter, task, field);
    return unsaved.has(key) ? unsaved.get(key) : stored((storage) => storage.getItem(key), null);
  }

  // Null removes a field. It stops at the first that cannot be stored, so that no stored text goes before its copy is safe.
  function set(chapter, task, fields) {
    const entries = Object.entries(fields).map(([field, text]) => [keyOf(chapter, task, field), text]);
    for (const [key, text] of entries) unsaved.set(key, text);
    stored((storage) => {
      for (const [key, text] of unsaved) {
        if (text === null) storage.removeItem(key);
        else storage.setItem(key, text);
        unsaved.delete(key);
      }
    });
    changed();
  }

  // Every field that is kept, as [chapter, task, field].
  const all = () =>
    stored(Object.keys, [])
      .filter((key) => key.startsWith(keyOf("")))
      .sort()
      .map((key) => key.split("/").slice(1));

  const isUnsaved = (...place) => [...unsaved.keys()].some((key) => key.startsWith(keyOf(...place, "")));

  addEventListener("storage", changed); // another tab
  addEventListener("pageshow", changed); // the Back button, to a page that heard nothing while it was away
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

  function watch(listener) {
    listeners.push(listener);
    listener();
  }

  function showProgress(link) {
    const chapter = link.pathname.match(/\/notebooks\/(\w+)(\.html)?$/)?.[1];
    const tasks = window.mlnotesTasks[chapter];
    if (!tasks?.length || link.hash) return;
    const badge = Object.assign(document.createElement("span"), { className: "mlnotes-progress", role: "img" });
    link.append(badge);
    watch(() => {
      const done = tasks.filter((task) => get(chapter, task, "right") !== null).length;
      badge.hidden = !done;
      badge.classList.toggle("complete", done === tasks.length);
      badge.textContent = done ? `${done === tasks.length ? "✓ " : ""}${done}/${tasks.length}` : "";
      badge.ariaLabel = badge.title = `${done} of ${tasks.length} exercises and problems done`;
    });
  }

  document.querySelectorAll(".sidebar-tree a, .chapters a").forEach(showProgress);

  return { get, set, all, isUnsaved, watch };
})();
