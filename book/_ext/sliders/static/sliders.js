// Gives a figure its sliders. The notebook has computed every frame, and this only draws them.
(() => {
  const SVG = "http://www.w3.org/2000/svg";

  function add(parent, tag, attributes = {}, namespace = parent.namespaceURI) {
    const element = parent.appendChild(document.createElementNS(namespace, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  }

  function drawShape(layer, { clip, ...attributes }) {
    let parent = layer;
    if (clip) {
      // A nested svg hides what lies outside it.
      const [x, y, width, height] = clip.split(" ");
      parent = add(layer, "svg", { x, y, width, height, viewBox: clip, "aria-hidden": true });
    }
    add(parent, "path", attributes);
  }

  function addSlider(parent, { label, values, start }) {
    const row = add(parent, "label");
    const name = add(row, "span");
    const input = add(row, "input", { type: "range", max: values.length - 1, "aria-label": label });
    input.autocomplete = "off"; // or Back would restore the knob, and not the picture
    input.value = start;
    const position = () => {
      const value = values[input.valueAsNumber];
      name.textContent = `${label}: ${value}`;
      input.setAttribute("aria-valuetext", value);
      return input.valueAsNumber;
    };
    return { position, count: values.length };
  }

  for (const source of document.querySelectorAll(".sclib-slider-table")) {
    const table = JSON.parse(source.textContent);
    const still = source.closest("figure").querySelector("img");
    const [width, height] = table.size;
    const widget = document.createElement("div");
    widget.className = "sclib-sliders";
    widget.style.setProperty("--natural-width", `${width}px`);
    const frame = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": still.alt };
    const picture = add(widget, "svg", frame, SVG);
    add(picture, "image", { href: `data:image/png;base64,${table.background}`, width, height });
    const layer = add(picture, "g", { "stroke-linejoin": "round" });
    const controls = add(widget, "div");
    const sliders = table.sliders.map((slider) => addSlider(controls, slider));
    const reading = add(controls, "p", { role: "status" });
    const hint = add(controls, "p", { class: "sclib-hint" });
    hint.textContent = `${table.hint} The caption describes the first setting.`;

    function draw() {
      const number = sliders.reduce((sum, slider) => sum * slider.count + slider.position(), 0);
      const { shapes, text } = table.frames[number];
      layer.replaceChildren();
      for (const shape of shapes) drawShape(layer, table.shapes[shape]);
      reading.textContent = text;
    }
    controls.addEventListener("input", draw);
    draw();
    still.classList.add("sclib-still");
    source.before(widget);
  }
})();
