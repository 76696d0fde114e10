// A search result's excerpt is the paragraph or table row that matches best, with its formulas typeset.
// Sphinx's own is 240 characters of the page's source, which cuts through TeX and code.

Search.makeSearchSummary = (html, words, anchor) => {
  const page = new DOMParser().parseFromString(html, "text/html");
  const section = page.getElementById(anchor?.slice(1)) ?? page.querySelector("article");
  const formulas = new Map(); // held apart, so that Sphinx neither matches nor highlights a word in their TeX
  for (const math of section.querySelectorAll("span.math")) {
    formulas.set(math, math.textContent.slice(2, -2));
    math.textContent = "";
  }
  // Sphinx's words are stems, such as "learn". The words as typed count too, and so does the whole phrase.
  const phrase = new URLSearchParams(location.search).get("q").trim().toLowerCase();
  const wanted = [...words, ...phrase.split(/\s+/), phrase];
  const score = (paragraph) => wanted.filter((word) => paragraph.textContent.toLowerCase().includes(word)).length;
  const paragraphs = [...section.querySelectorAll("p:not(.offer *, table *, .mlnotes-option *)")];
  for (const row of section.querySelectorAll("tbody tr")) {
    const cells = [...row.querySelectorAll("p")].flatMap((cell) => [" · ", ...cell.childNodes]);
    paragraphs.push(page.createElement("p"));
    paragraphs.at(-1).append(...cells.slice(1));
  }
  paragraphs.push(...section.querySelectorAll(".mlnotes-option p")); // last, since alone they may be untrue
  const [best] = paragraphs.sort((a, b) => score(b) - score(a));
  if (!best) return null;
  for (const link of best.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  for (const math of best.querySelectorAll("span.math")) {
    MathJax.startup.promise = MathJax.startup.promise.then(async () => {
      math.append(await MathJax.tex2chtmlPromise(formulas.get(math), { display: false }));
      MathJax.startup.document.reset().updateDocument(); // adds the styles of any new characters
    });
  }
  best.className = "context";
  return best;
};
