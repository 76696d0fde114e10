// Nothing can be unfolded on paper, so the lesson's derivations open for printing. Hints and solutions stay as they are.

let folded = [];
addEventListener("beforeprint", () => {
  folded = [...folded, ...document.querySelectorAll("details.aside:not([open])")];
  for (const fold of folded) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of folded.splice(0)) fold.open = false;
});
