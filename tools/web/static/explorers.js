// Give each explorer the notebook's view, with frames drawn ahead in place of a kernel. They load when first wanted.

async function loadFrames(url) {
  const script = document.createElement("script");
  await new Promise((onload, onerror) => document.head.append(Object.assign(script, { src: url, onload, onerror })));
  const bytes = Uint8Array.from(atob(script.frames), (character) => character.charCodeAt(0));
  const drawn = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  return new Map(drawn.map(([setting, frame]) => [JSON.stringify(setting), frame]));
}

const FEW = 20; // values that a finger can tell apart on a short track

// A touch screen has no arrow keys, so a slider with more values gets a button for a step each way.
function addSteps(input) {
  const step = (textContent, ariaLabel, by) => {
    const onclick = () => {
      input.stepUp(by);
      input.dispatchEvent(new Event("input"));
    };
    return Object.assign(document.createElement("button"), { className: "mlnotes-step", textContent, ariaLabel, onclick });
  };
  input.nextElementSibling.after(step("−", `Lower ${input.ariaLabel}`, -1), step("+", `Raise ${input.ariaLabel}`, 1));
}

function bringToLife(figure, mount) {
  const spec = JSON.parse(figure.dataset.spec);
  let frames;
  const view = mount(figure, spec, figure.firstElementChild, async (settings) => {
    try {
      const all = await (frames ??= loadFrames(figure.dataset.frames));
      view.receive(settings.map((setting) => [setting, all.get(JSON.stringify(setting))]));
    } catch {
      view.explain("The frames could not be loaded. Reload the page to try again.");
    }
  });
  if (!matchMedia("(any-pointer: coarse)").matches) return;
  for (const input of figure.querySelectorAll("[type=range]")) if (input.max >= FEW) addSteps(input);
}

import(`data:text/javascript;charset=utf-8,${encodeURIComponent(window.mlnotesViewSource)}`).then(({ mount }) => {
  for (const figure of document.querySelectorAll(".mlnotes [data-frames]")) bringToLife(figure, mount);
});
