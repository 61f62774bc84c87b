// Unfolds everything on a loaded page, and lists what a reader would find wrong, as "kind: detail".
async () => {
  const faults = [];
  const note = (kind, detail) => faults.push(`${kind}: ${detail.trim().replace(/\s+/g, " ")}`);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });

  function unfold() {
    for (const solution of all(".solution")) {
      const title = solution.querySelector(".admonition-title");
      const body = title.nextElementSibling;
      if (shown(body)) {
        note("solution starts open", solution.id);
      } else {
        title.click();
        if (!shown(body)) note("solution does not open", solution.id);
      }
    }
    for (const title of all(".toggle-hidden > .admonition-title")) title.click();
    for (const details of all("article details")) details.open = true;
  }

  function checkProse() {
    // A dollar, a TeX command or delimiter, a fence, or the name of a role or directive.
    const markup = /\$|\\[a-zA-Z()[\]]|:::|\{([a-z]+[:-][a-z:-]+|cite|doc|download|eq|numref|ref)\}/;
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const { data, parentElement } = walker.currentNode;
      const verbatim = parentElement.closest("pre, code, script, style, .math, mjx-container");
      if (!verbatim && markup.test(data)) note("untypeset", data);
    }
    for (const math of all(".math:not(:has(mjx-container))")) note("untypeset", math.textContent);
  }

  // Whether a formula sticks out of any box around it, be that one that scrolls, clips or neither.
  function sticksOut(container) {
    const { left, right } = container.querySelector("mjx-math").getBoundingClientRect();
    for (let box = container; box; box = box.parentElement) {
      if (["inline", "contents"].includes(getComputedStyle(box).display)) continue;
      const edges = box.getBoundingClientRect();
      if (left < edges.left - 1 || right > edges.right + 1) return true;
    }
    return false;
  }

  function checkFormulas() {
    for (const { math: tex, typesetRoot: container } of window.MathJax?.startup?.document.math ?? []) {
      const error = container.querySelector("mjx-merror");
      if (error) {
        note("TeX error", `${error.dataset.mjxError} in ${tex}`);
      } else if (shown(container)) {
        if (sticksOut(container)) note("cut off", tex);
      } else if (container.closest("article")) {
        note("hidden formula", tex); // outside it, the theme hides a list of sections for print
      }
    }
  }

  function checkFigures() {
    for (const image of all("img")) {
      const name = image.getAttribute("src");
      // Sphinx falls back on the file's name.
      if (!image.alt.trim() || /\.(png|jpe?g|gif|svg|webp)$/i.test(image.alt)) note("no alt text", name);
      if (!image.naturalWidth) note("broken image", name);
    }
    for (const drawing of all("article svg:not(button *, a *, [aria-hidden=true])")) {
      const described = drawing.ariaLabel?.trim() || drawing.querySelector(":scope > title");
      if (!described) note("no alt text", drawing.outerHTML.slice(0, 80));
    }
  }

  await window.MathJax?.startup?.promise;
  unfold();
  document.body.getBoundingClientRect(); // a layout, which asks for the fonts of what was folded
  await document.fonts.ready;
  checkProse();
  checkFormulas();
  checkFigures();
  return faults;
}
