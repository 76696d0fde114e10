// Show the frame that goes with an explorer's controls. Frames load when a control is first touched.

async function loadFrames(url) {
  const script = document.createElement("script");
  await new Promise((onload, onerror) => document.head.append(Object.assign(script, { src: url, onload, onerror })));
  const bytes = Uint8Array.from(atob(script.frames), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

for (const figure of document.querySelectorAll("figure[data-frames]")) {
  const controls = [...figure.querySelectorAll("[data-texts]")];
  const caption = figure.querySelector("figcaption");
  let frames;

  async function show() {
    for (const control of controls.filter((control) => control.type === "range")) {
      control.ariaValueText = control.nextElementSibling.value = JSON.parse(control.dataset.texts)[control.value];
    }
    try {
      const all = await (frames ??= loadFrames(figure.dataset.frames));
      const index = controls.reduce((i, control) => i * JSON.parse(control.dataset.texts).length + +control.value, 0);
      const [svg, sentence] = all[index];
      for (const layer of figure.querySelectorAll(".layer")) layer.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
      caption.textContent = sentence;
    } catch {
      frames = undefined;
      caption.textContent = "The frames could not be loaded. Move the slider to try again.";
    }
  }

  for (const event of ["input", "focusin", "pointerdown"]) figure.querySelector(".controls").addEventListener(event, show);
}
