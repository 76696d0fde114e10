// The controls of a chapter's exercises and problems. What a reader typed, or Python said, only ever goes in as text.

(() => {
  const answers = window.mlnotesAnswers;
  const roots = [...document.querySelectorAll(".mlnotes-task")];
  const specs = new Map(roots.map((root) => [root.id, JSON.parse(root.querySelector("script").textContent)]));
  const fromDisk = location.protocol === "file:";
  const HEADINGS = { right: "Correct.", wrong: "Not yet.", waiting: "Your turn.", unchecked: "Not checked." };
  const STATES = {
    waiting: "Waiting for another exercise to finish…",
    loading: "Loading Python. The first time, this downloads about 18 MB…",
    running: "Running…",
  };
  const PLAIN = { autocapitalize: "off", autocomplete: "off", autocorrect: "off", spellcheck: "false", dir: "ltr" };

  function make(tag, attributes, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children.filter(Boolean));
    return element;
  }

  function button(label, onclick, attributes = {}) {
    return Object.assign(make("button", { type: "button", ...attributes }, label), { onclick });
  }

  // The little Markdown that a verdict has: code, mathematics and emphasis.
  function inline(text) {
    const parts = text.matchAll(/(`+)(?!`)(.*?[^`])\1(?!`)|\$([^$`]+)\$|(\*\*?)(\w[^*`$]*)\4|[^`$*]+|./gs);
    return [...parts].map(([plain, , code, math, stars, stressed]) => {
      if (code) return make("code", { class: "literal" }, code.trim());
      if (math) return make("span", { class: "math" }, `\\(${math}\\)`);
      return stars ? make(stars === "*" ? "em" : "strong", {}, stressed) : plain;
    });
  }

  const say = (text, attributes = {}) => make("p", attributes, ...inline(text));
  const listing = (text) => text && make("pre", { tabindex: 0 }, text);

  function typeset(element) {
    const math = [...element.querySelectorAll(".math")];
    if (math.length) window.MathJax?.startup?.promise?.then(() => window.MathJax.typesetPromise(math));
  }

  // A browser starts no worker for a page opened from disk. Nor would what was typed here follow to the served page.
  function howToServe(root, { chapter }) {
    const folder = decodeURIComponent(new URL("..", location).pathname).replace(/^\/(?=\w:)/, "");
    const address = `http://127.0.0.1:8000/notebooks/${chapter}.html#${root.id}`;
    return make(
      "details",
      { class: "mlnotes-serve" },
      make("summary", {}, "To answer here, serve this folder"),
      make("p", {}, "A page opened from disk cannot run Python. In a terminal, go to the folder ", make("code", {}, folder), " and run:"),
      make("pre", {}, "python -m http.server 8000 --bind 127.0.0.1"),
      say("On macOS or Linux, `python` may be called `python3`."),
      make("p", {}, "Leave it running, and open ", make("a", { href: address }, address), "."),
    );
  }

  // What exercises and problems share: the button that runs and stops, the verdict, and the mark of one that is done.
  function runner(root, spec, label, typed, request) {
    const result = make("div", { class: "mlnotes-result", role: "status" });
    const done = make("span", { class: "mlnotes-done" });
    const warning = say(
      "This browser is not saving your answer, because its storage is blocked or full. Copy the answer before you leave.",
      { class: "mlnotes-unsaved", role: "alert" },
    );
    let running;
    let judged;

    function show(data, ...children) {
      for (const key of ["status", "verdict"]) result.dataset[key] = data[key] ?? "";
      result.replaceChildren(...children.filter((child) => child && judged !== undefined));
      typeset(result);
    }

    async function run() {
      if (running) return;
      running = new AbortController();
      stop.hidden = false;
      start.ariaDisabled = true;
      const text = (judged = typed());
      refresh();
      const message = { kind: spec.kind, id: root.id, archive: new URL(spec.archive, location).href, ...request() };
      const onState = (state) => show({ status: state === "loading" ? state : "busy" }, say(STATES[state]));
      const reply = await window.mlnotesPython.ask(spec.worker, message, onState, running.signal);
      if (document.activeElement === stop) start.focus();
      running = undefined;
      stop.hidden = true;
      start.ariaDisabled = false;
      const right = reply.status === "right";
      const doubtful = right ? [] : [...new Set(reply.used)].filter((id) => !isRight(spec.chapter, id));
      show(
        { status: reply.status, verdict: reply.id },
        make("p", {}, make("strong", {}, HEADINGS[reply.status]), " ", ...inline(reply.message)),
        listing(reply.example),
        listing(reply.error),
        ...doubtful.map((id) => say(`This uses \`${specs.get(id)?.name ?? id}\` from an exercise above, which has not passed its check as it stands.`)),
        reply.printed && make("p", { class: "mlnotes-caption" }, "Output"),
        listing(reply.printed),
      );
      if (right) answers.set(spec.chapter, root.id, { right: text });
      refresh();
    }

    function refresh() {
      const right = answers.get(spec.chapter, root.id, "right");
      done.textContent = right === null ? "" : right === typed() ? "✓ Done" : "✓ Done earlier";
      warning.hidden = !answers.isUnsaved(spec.chapter, root.id);
      result.classList.toggle("outdated", !running && judged !== typed());
    }

    // With new numbers, a verdict on the old ones would mislead, even if it is still to come.
    function forget() {
      judged = undefined;
      show({});
    }

    const start = button(label, run, { class: "mlnotes-run" });
    const stop = button("Stop", () => running.abort(), { hidden: "" });
    root.append(warning, result);
    root.addEventListener("input", () => window.mlnotesPython.prepare(spec.worker), { once: true }); // while they type
    answers.watch(refresh);
    return { run, forget, start, stop, done };
  }

  function isRight(chapter, id) {
    const right = answers.get(chapter, id, "right");
    return right !== null && right === answers.get(chapter, id, "answer");
  }

  function exercise(root, spec) {
    if (fromDisk) return root.append(howToServe(root, spec));
    const get = (field) => answers.get(spec.chapter, root.id, field);
    const set = (fields) => answers.set(spec.chapter, root.id, fields);
    const code = () => get("answer") ?? spec.code;
    const printed = root.querySelector(".mlnotes-listing");
    const box = make("textarea", { ...PLAIN, wrap: "off", "aria-label": `Your code for ${spec.name}` });
    const bar = make("div", { class: "mlnotes-bar" });
    root.append(make("div", { class: "mlnotes-editor" }, box), bar);
    const editor = window.mlnotesEditor(box);

    const earlier = () =>
      roots
        .slice(0, roots.indexOf(root))
        .filter(({ id }) => specs.get(id).kind === "exercise")
        .map(({ id }) => ({ id, code: answers.get(spec.chapter, id, "answer") }))
        .filter((answer) => answer.code !== null);
    const task = runner(root, spec, "Run", code, () => ({ name: spec.name, code: code(), earlier: earlier() }));

    // Both exchange the text in the box for another and keep it, so that neither can lose anything unasked.
    const edited = () => code() !== spec.code;
    const reset = button("Reset", () => {
      const loses = ![null, code()].includes(get("previous"));
      if (loses && !confirm("Reset again? Undo reset will then bring back this answer, and no longer the one before it.")) return;
      set({ previous: code(), answer: null });
      undo.focus();
    });
    const undo = button("Undo reset", () => {
      const [previous, present] = [get("previous"), edited() ? code() : null];
      set({ answer: previous, previous: present });
      if (undo.hidden) reset.focus();
    });
    const wrap = button("Wrap", () => {
      wrap.ariaPressed = box.wrap === "off";
      box.wrap = box.wrap === "off" ? "soft" : "off";
      editor.fit();
    }, { "aria-pressed": false, title: "Wrap long lines" });
    const shifts = [
      button("⇤", editor.outdent, { "aria-label": "Indent less", title: "Indent less (Ctrl+[)" }),
      button("⇥", editor.indent, { "aria-label": "Indent more", title: "Indent more (Ctrl+])" }),
    ];
    for (const shift of shifts) shift.onmousedown = (event) => event.preventDefault(); // a phone's keyboard stays up
    task.start.title = "Run and check (Shift+Enter)";
    bar.append(task.start, ...shifts, wrap, reset, undo, task.stop, task.done);

    box.addEventListener("input", () => set({ answer: box.value }));
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      task.run();
    });
    answers.watch(() => {
      if (box.value !== code()) {
        box.value = code();
        editor.fit();
      }
      printed.textContent = code();
      reset.hidden = !edited();
      undo.hidden = get("previous") === null;
    });
  }

  function problem(root, spec) {
    const get = (field) => answers.get(spec.chapter, root.id, field);
    const seed = () => (spec.versions[get("seed")] ? Number(get("seed")) : 0);
    const typed = () => get(`answer-${seed()}`) ?? "";
    const statement = root.querySelector(".mlnotes-statement");
    const worked = root.querySelector(".mlnotes-worked");
    const form = make("div", { class: "mlnotes-numbers" });
    const bar = make("div", { class: "mlnotes-bar" });
    const boxes = () => [...form.querySelectorAll("input")];
    let [task, shown] = [undefined, 0];

    const turn = (step) => () => {
      const { length } = spec.versions;
      answers.set(spec.chapter, root.id, { seed: String((seed() + step + length) % length) });
      if (back.hidden) next.focus();
    };
    const next = button("New numbers", turn(1));
    const back = button("Earlier numbers", turn(-1));
    if (fromDisk) {
      root.append(bar, howToServe(root, spec));
      bar.append(next, back);
    } else {
      root.append(form, bar);
      task = runner(root, spec, "Check", typed, () => ({ seed: seed(), typed: boxes().map((box) => box.value) }));
      bar.append(task.start, next, back, task.stop, task.done);
      form.prepend(make("span", { class: "mlnotes-caption" }, "Three significant figures are enough."));
    }
    root.append(worked);

    // No numeric keypad, since an iPhone's has no minus.
    const field = (name) => make("label", {}, name, make("input", { ...PLAIN, type: "text", enterkeyhint: "go" }));
    form.oninput = () => answers.set(spec.chapter, root.id, { [`answer-${seed()}`]: boxes().map((box) => box.value).join("\n") });
    form.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      const empty = boxes().find((box) => box !== event.target && !box.value.trim());
      if (empty) empty.focus();
      else task.run();
    };

    answers.watch(() => {
      const version = spec.versions[seed()];
      if (shown !== seed()) {
        // Both are the course's own text, from the build.
        statement.innerHTML = version.text;
        worked.lastElementChild.innerHTML = version.worked;
        worked.open = false;
        typeset(statement);
        typeset(worked);
        task?.forget();
        form.querySelectorAll("label").forEach((label) => label.remove());
        shown = seed();
      }
      if (!boxes().length) form.prepend(...(version.names.length ? version.names : ["Your answer"]).map(field));
      boxes().forEach((box, i) => {
        const text = typed().split("\n")[i] ?? "";
        if (box.value !== text) box.value = text;
      });
      back.hidden = !shown;
    });
  }

  // Answers to tasks that an earlier edition had, and this one has not. They close their chapter, or else the front page.
  function showLeftOver(belongs) {
    const left = answers.all().filter(([chapter, id, field]) => belongs(chapter) && field !== "seed" && !window.mlnotesTasks[chapter]?.includes(id));
    if (!left.length) return;
    const items = left.flatMap((key) => [make("p", { class: "mlnotes-caption" }, key.join(" / ")), listing(answers.get(...key))]);
    const summary = make("summary", {}, "Your answers to exercises and problems that are no longer here");
    document.querySelector("article").append(make("details", { class: "mlnotes-left-over" }, summary, ...items));
  }

  const here = decodeURIComponent(location.pathname).match(/\/notebooks\/(\w+)(\.html)?$/)?.[1];
  if (here) showLeftOver((chapter) => chapter === here);
  else if (/\/(index(\.html)?)?$/.test(location.pathname)) showLeftOver((chapter) => !(chapter in window.mlnotesTasks));

  for (const root of roots) {
    const spec = { ...specs.get(root.id), chapter: here };
    (spec.kind === "exercise" ? exercise : problem)(root, spec);
  }
})();
