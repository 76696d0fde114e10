// Make a plain text box fit for Python. It stays the browser's own, so that selection, undo and screen readers work,
// and Tab always moves on.

window.mlnotesEditor = (box) => {
  const STEP = "    ";
  let inserting = false;

  // Unlike setting the value, this keeps the browser's undo history.
  function replace(from, to, text) {
    if (box.value.slice(from, to) === text) return;
    box.setSelectionRange(from, to);
    inserting = true;
    document.execCommand(text ? "insertText" : "delete", false, text);
    inserting = false;
  }

  const lineStart = (place) => box.value.slice(0, place).lastIndexOf("\n") + 1;

  function shift(change) {
    box.focus();
    const { selectionStart: start, selectionEnd: end, value } = box;
    const from = lineStart(start);
    const to = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
    const lines = value.slice(from, to).split("\n").map(change).join("\n");
    replace(from, to, lines);
    const caret = Math.max(from, start + lines.length - (to - from));
    if (start === end) box.setSelectionRange(caret, caret);
    else box.setSelectionRange(from, from + lines.length);
  }

  const indent = () => shift((line) => STEP + line);
  const outdent = () => shift((line) => line.replace(/^( {1,4}|\t)/, ""));

  // After the fact, since a phone's keyboard does not say which key went down.
  box.addEventListener("input", ({ inputType }) => {
    if (inserting || !["insertLineBreak", "insertParagraph"].includes(inputType)) return;
    const caret = box.selectionStart;
    const above = box.value.slice(lineStart(caret - 1), caret - 1);
    replace(caret, caret, above.match(/^\s*/)[0] + (/^[^#]*:\s*(#.*)?$/.test(above) ? STEP : ""));
  });

  box.addEventListener("keydown", (event) => {
    const before = box.value.slice(lineStart(box.selectionStart), box.selectionStart);
    const inIndentation = box.selectionStart === box.selectionEnd && /^( {4})+$/.test(before);
    // AltGr, with which many keyboards type a bracket, comes as Ctrl and Alt.
    const command = (event.ctrlKey || event.metaKey) && !event.altKey;
    const action = command ? { "]": indent, "[": outdent }[event.key] : event.key === "Backspace" && inIndentation && outdent;
    if (!action) return;
    event.preventDefault();
    action();
  });

  // As tall as its text, and the bar that scrolls it sideways.
  function fit() {
    box.parentElement.style.minHeight = `${box.offsetHeight}px`; // or the page would jump
    box.style.height = "0";
    box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
    box.parentElement.style.minHeight = "";
  }
  box.addEventListener("input", fit);
  addEventListener("resize", fit);

  return { indent, outdent, fit };
};
