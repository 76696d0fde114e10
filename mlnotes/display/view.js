// An explorer on the page: its controls, its two picture layers and its read-out. Python draws; this only shows.
// A setting has one entry for each control: a position in its values, or the points as they were dragged.

const AHEAD = 150; // frames asked for ahead, nearest first
const KEPT = 400; // frames remembered
const PATIENCE = 800; // ms before a missing frame is explained
const LOST = 5000; // ms after which an unanswered request may be made again
const OVERLAP = 5; // unanswered requests during a drag, so that a slow connection delays pictures and does not thin them
const PACE = 25; // ms between those, or more if the kernel is slow to draw: they must not queue there
const PLAY = 7000; // ms to play a slider from end to end
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const nearest = (values, to) => values.reduce((a, b) => (Math.abs(b - to) < Math.abs(a - to) ? b : a));
const percent = (share) => `${100 * share}%`;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (text, onclick) => make("button", { type: "button", onclick }, text);

// Each kind of control takes its description and a function to call with a new entry.
// It returns its row, a function that shows an entry, and perhaps an overlay for the picture and a way to stop.

function slider({ label, texts, play }, set, pictureIsCurrent) {
  const last = texts.length - 1;
  const input = make("input", { type: "range", min: 0, max: last, ariaLabel: label, disabled: !last });
  const value = make("span", { className: "mlnotes-value", ariaHidden: "true" });
  const player = button("Play", () => (timer ? stop() : start()));
  let timer;

  function start() {
    if (input.valueAsNumber === last) set(0);
    player.textContent = "Pause";
    timer = setInterval(step, clamp(PLAY / texts.length, 60, 600));
  }
  function step() {
    if (input.valueAsNumber === last) stop();
    else if (pictureIsCurrent()) set(input.valueAsNumber + 1);
  }
  function stop() {
    timer = clearInterval(timer);
    player.textContent = "Play";
  }
  function show(index) {
    input.value = index;
    input.ariaValueText = value.textContent = texts[index];
  }

  input.oninput = () => {
    stop();
    set(input.valueAsNumber);
  };
  const row = make("div", { className: "mlnotes-slider" }, make("span", {}, label), input, value);
  if (play && last) row.append(player);
  return { row, show, stop };
}

function choice({ label, texts, hint }, set) {
  const buttons = texts.map((text, index) => button(text, () => set(index)));
  const row = make("div", { className: "mlnotes-choice", role: "group", ariaLabel: label }, make("span", {}, label));
  if (texts.length > 1) row.append(...buttons);
  if (hint) row.append(make("span", { className: "mlnotes-hint" }, hint));
  return { row, show: (entry) => buttons.forEach((each, index) => (each.ariaPressed = index === entry)) };
}

// A ruler holds the data's values at even steps along one side of a panel.
function valueAt(ruler, share) {
  const place = clamp(share, 0, 1) * (ruler.length - 1);
  const i = Math.min(Math.floor(place), ruler.length - 2);
  return ruler[i] + (place - i) * (ruler[i + 1] - ruler[i]);
}

function shareOf(ruler, value) {
  const direction = Math.sign(ruler[1] - ruler[0]);
  const i = clamp(ruler.findLastIndex((mark) => direction * (value - mark) >= 0), 0, ruler.length - 2);
  return (i + (value - ruler[i]) / (ruler[i + 1] - ruler[i])) / (ruler.length - 1);
}

function points(control, set) {
  const { label, presets, box, rulers, bounds, free, count, classes, names, marks } = control;
  const hint = count ? "Drag a point. Click to add or remove one." : "Drag a ring in the figure.";
  const buttons = choice({ hint, ...control }, set);
  const overlay = make("div", { className: "mlnotes-panel" });
  const [left, bottom, width, height] = box.map(percent);
  Object.assign(overlay.style, { left, bottom, width, height });
  const handles = overlay.children;
  const digits = rulers.map((ruler) => clamp(Math.ceil(-Math.log10(Math.abs(ruler[1] - ruler[0]))), 0, 20));
  let rows = [];
  let newClass = 0;

  const shares = (row) => rulers.map((ruler, side) => shareOf(ruler, row[side]));
  // Without a kernel, frames exist only at the marks.
  const allowed = (value, side) => (marks ? nearest(marks[side], value) : clamp(value, ...bounds[side]));
  const placed = (row, to) => row.map((old, side) => (free[side] ? allowed(valueAt(rulers[side], to[side]), side) : old));
  const move = (i, to) => set(rows.with(i, placed(rows[i], to)));
  const canAdd = () => count && rows.length < count[1];

  function pointer(event) {
    const panel = overlay.getBoundingClientRect();
    return [(event.clientX - panel.left) / panel.width, (panel.bottom - event.clientY) / panel.height];
  }
  function add(to) {
    if (!canAdd()) return;
    // In a direction that is not free, the new point lines up with the others of its class.
    const like = presets.flat().find((row) => (row[2] ?? 0) === newClass) ?? bounds.map(([low]) => low);
    set([...rows, placed([like[0], like[1], ...(classes.length ? [newClass] : [])], to)]);
    overlay.lastChild.focus({ preventScroll: true });
  }
  function remove(i) {
    if (!count || rows.length <= count[0]) return;
    set(rows.toSpliced(i, 1));
    (handles[Math.min(i, rows.length - 1)] ?? adder).focus({ preventScroll: true });
  }
  // One stride, or as many as it takes to reach the next mark.
  function nudge(i, arrow, stride) {
    const way = free[0] && free[1] ? arrow : arrow.map(() => arrow[0] + arrow[1]);
    const to = (distance) => shares(rows[i]).map((share, side) => share + distance * way[side]);
    let distance = stride;
    while (marks && distance < 1 && String(placed(rows[i], to(distance))) === String(rows[i])) distance += stride;
    move(i, to(distance));
  }
  function handle(i) {
    const element = make("div", { className: "mlnotes-handle", role: "slider", tabIndex: 0 });
    let grip;
    element.onpointerdown = (down) => {
      if (down.button) return;
      element.setPointerCapture(down.pointerId);
      element.focus({ preventScroll: true });
      const [at, from] = [shares(rows[i]), pointer(down)];
      grip = { down, offset: [at[0] - from[0], at[1] - from[1]], dragged: false };
    };
    element.onpointermove = (event) => {
      if (!grip) return;
      grip.dragged ||= Math.hypot(event.clientX - grip.down.clientX, event.clientY - grip.down.clientY) > 3;
      if (grip.dragged) move(i, pointer(event).map((share, side) => share + grip.offset[side]));
    };
    element.onpointerup = () => {
      if (grip && !grip.dragged) remove(i);
    };
    element.onlostpointercapture = () => (grip = undefined);
    element.onkeydown = (event) => {
      const [arrow, stride] = [ARROWS[event.key], event.shiftKey ? 0.05 : 0.005];
      if (event.key === "Delete" || event.key === "Backspace") remove(i);
      else if (arrow) nudge(i, arrow, stride);
      else return;
      event.preventDefault();
    };
    return element;
  }
  function show(entry) {
    buttons.show(entry);
    rows = presets[entry] ?? entry;
    while (handles.length > rows.length) overlay.lastChild.remove();
    while (handles.length < rows.length) overlay.append(handle(handles.length));
    rows.forEach((row, i) => {
      const [across, up] = shares(row);
      const [x, y] = digits.map((places, side) => row[side].toFixed(places));
      Object.assign(handles[i].style, { left: percent(across), bottom: percent(up) });
      handles[i].ariaLabel = [label, names[i] ?? `point ${i + 1}`, classes[row[2]]].filter(Boolean).join(", ");
      handles[i].ariaValueNow = Math.round(100 * (free[0] ? across : up));
      handles[i].ariaValueText = `x = ${x}, y = ${y}`;
    });
    overlay.classList.toggle("mlnotes-crowded", rows.length > 15);
    overlay.classList.toggle("mlnotes-clickable", Boolean(count ? canAdd() : rows.length === 1));
    adder.disabled = !canAdd();
  }

  // A tap that removed a point ends in a click on the bare panel, which must not add it again.
  let pressed;
  overlay.onpointerdown = (event) => (pressed = event.target);
  overlay.onclick = (event) => {
    if (pressed !== overlay) return;
    if (count) add(pointer(event));
    else if (rows.length === 1) move(0, pointer(event));
  };
  const adder = button("Add a point", () => add([0.5, 0.5]));
  const classPicker = choice({ label: "new points are", texts: classes }, (index) => classPicker.show((newClass = index)));
  classPicker.show(0);
  if (count) buttons.row.lastChild.before(...(classes.length > 1 ? [classPicker.row] : []), adder);
  return { row: buttons.row, overlay, show };
}

// Build an explorer in `parent`. `ask(settings)` requests frames, most urgent first; pass whichever come to `receive`.
// `picture` holds the images, and every `.mlnotes-layer` in it follows the controls.
export function mount(parent, spec, picture, ask) {
  const start = spec.controls.map((control) => control.start);
  const key = JSON.stringify;
  const frames = new Map(spec.frame ? [[key(start), spec.frame]] : []);
  let setting = start;
  let shown = key(start); // the setting in the picture
  let shownAt = 0; // when the reader was at that setting
  let inUse; // the control whose frames are worth having ahead
  let requests = []; // unanswered, oldest first
  let pace = PACE;
  let trouble; // why no frames will come
  let timer;

  const isCurrent = () => shown === key(setting);
  const controls = spec.controls.map((control, i) =>
    ({ slider, choice, points })[control.kind](control, (entry) => change(setting.with(i, entry), i), isCurrent),
  );
  const stop = () => controls.forEach((control) => control.stop?.());
  const reset = button("Reset", () => {
    stop();
    change(start, inUse);
  });
  const rows = make("div", { className: "mlnotes-rows" }, ...controls.map((control) => control.row));
  const notice = make("div", { className: "mlnotes-notice", role: "alert" });
  const readout = make("div", { className: "mlnotes-readout", role: "status" }, spec.readout ?? "");
  const stage = make("div", { className: "mlnotes-picture" }, picture, ...controls.flatMap((c) => c.overlay ?? []), notice);
  const bar = make("div", { className: "mlnotes-controls" }, rows, reset);
  // JupyterLab's MathJax would read $…$ in a read-out as mathematics.
  const root = make("div", { className: "mlnotes-explorer tex2jax_ignore mathjax_ignore" }, bar, stage, readout);

  function paint(which, time = performance.now()) {
    const frame = frames.get(which);
    for (const layer of picture.querySelectorAll(".mlnotes-layer")) {
      layer.style.visibility = frame.svg ? "" : "hidden";
      if (frame.svg) layer.src = `data:image/svg+xml,${encodeURIComponent(frame.svg)}`;
    }
    readout.textContent = frame.readout;
    [shown, shownAt] = [which, time];
    timer = clearTimeout(timer);
    notice.textContent = "";
  }
  function ahead() {
    const here = setting[inUse];
    if (typeof here !== "number") return [];
    const byDistance = [...spec.controls[inUse].texts.keys()].sort((a, b) => Math.abs(a - here) - Math.abs(b - here));
    return byDistance.slice(1, AHEAD).map((index) => setting.with(inUse, index));
  }
  function refresh() {
    if (!isCurrent() && frames.has(key(setting))) paint(key(setting));
    root.ariaBusy = !isCurrent();
    if (isCurrent()) {
      timer = clearTimeout(timer);
      notice.textContent = "";
    } else if (trouble) notice.textContent = trouble;
    else timer ??= setTimeout(() => (notice.textContent = trouble ?? spec.waiting), PATIENCE);

    if (inUse === undefined) return;
    const missing = [setting, ...ahead()].filter((each) => !frames.has(key(each)));
    root.dataset.ahead = missing.length ? "some" : "all";
    if (!missing.length || trouble || !mayAsk()) return;
    requests.push({ time: performance.now(), wanted: key(setting) });
    ask(missing);
  }
  function mayAsk() {
    requests = requests.filter(({ time }) => performance.now() - time < LOST);
    const last = requests.at(-1);
    const draggedOn = Array.isArray(setting[inUse]) && last?.wanted !== key(setting);
    return !last || (draggedOn && requests.length < OVERLAP && performance.now() - last.time > pace);
  }
  function change(next, i) {
    [setting, inUse] = [next, i];
    controls.forEach((control, j) => control.show(setting[j]));
    refresh();
  }
  function receive(drawn, msEach = 0) {
    const request = requests.shift();
    pace = Math.max(PACE, 2 * msEach);
    for (const [each, frame] of drawn) frames.set(key(each), frame);
    // The reader has moved on since asking, but this frame is nearer than the one on show.
    if (!isCurrent() && request?.time > shownAt && frames.has(request.wanted)) paint(request.wanted, request.time);
    for (const old of [...frames.keys()].slice(1, -KEPT)) frames.delete(old);
    refresh();
  }
  function explain(reason) {
    [trouble, requests] = [reason, []];
    refresh();
  }

  // Nothing is drawn ahead until the reader comes near, so Run All pays for one frame only.
  controls.forEach(({ row }, i) => {
    for (const event of ["pointerenter", "focusin"]) row.addEventListener(event, () => change(setting, i));
  });
  root.onpointerenter = () => controls.length && change(setting, inUse ?? 0);
  // Keep from the notebook the keys that a control uses: it would move to another cell.
  root.onkeydown = (event) => {
    const own = event.target.matches("button") ? /^Enter$/ : /^(Arrow.*|Home|End|Delete|Backspace)$/;
    if (own.test(event.key) && !(event.key === "Enter" && (event.shiftKey || event.ctrlKey))) event.stopPropagation();
  };
  if (spec.frame) paint(shown);
  change(start);
  parent.append(root);
  return { receive, explain, stop };
}

// The notebook's side, for anywidget. The frames come from the kernel.
async function render({ model, el }) {
  const spec = model.get("spec");
  const channel = await model.widget_manager.get_model(model.get("channel").replace("IPY_MODEL_", ""));
  const layers = [make("img", { src: spec.background, alt: "" }), make("img", { className: "mlnotes-layer", alt: "" })];
  const picture = make("div", { className: "mlnotes-layers", role: "img", ariaLabel: spec.alt }, ...layers);
  const view = mount(el, spec, picture, (settings) => channel.send({ settings }));
  const listeners = {
    "msg:custom": (message) => view.receive(message.frames, message.ms_each),
    comm_live_update: () => view.explain(channel.comm_live ? undefined : spec.stopped),
  };
  channel.on(listeners);
  listeners.comm_live_update();
  el.classList.add("mlnotes-host");
  return () => {
    view.stop();
    channel.off(listeners);
  };
}

export default { render };
