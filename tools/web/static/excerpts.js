// A search result's excerpt is the paragraph that has most of the words, with its formulas typeset.
// Sphinx's own is 240 characters of the page's source, which cuts through TeX and code.

Search.makeSearchSummary = (html, words, anchor) => {
  const page = new DOMParser().parseFromString(html, "text/html");
  const section = page.getElementById(anchor?.slice(1)) ?? page.querySelector("article");
  const formulas = new Map(); // held apart, so that Sphinx neither matches nor highlights a word in their TeX
  for (const math of section.querySelectorAll("span.math")) {
    formulas.set(math, math.textContent.slice(2, -2));
    math.textContent = "";
  }
  const score = (paragraph) => [...words].filter((word) => paragraph.textContent.toLowerCase().includes(word)).length;
  const paragraphs = [...section.querySelectorAll("p:not(.offer *, td *, th *)"), ...section.querySelectorAll("td p")];
  const [best] = paragraphs.sort((a, b) => score(b) - score(a));
  if (!best) return null;
  for (const link of best.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  for (const math of best.querySelectorAll("span.math")) {
    MathJax.startup.promise = MathJax.startup.promise.then(async () => {
      math.append(await MathJax.tex2chtmlPromise(formulas.get(math), { display: false }));
      MathJax.startup.document.updateDocument(); // adds the styles of any new characters
    });
  }
  best.className = "context";
  return best;
};
