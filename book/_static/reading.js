// Small helps for the reader, which the theme lacks.
(() => {
  const article = document.querySelector("article");

  function openFoldsAround(target) {
    for (let box = target; box; box = box.parentElement) {
      if (box.matches("details")) box.open = true;
      if (box.matches(".toggle-hidden")) box.querySelector(".admonition-title").click();
    }
  }

  function showTarget(hash) {
    const target = hash && document.getElementById(decodeURIComponent(hash.slice(1)));
    if (!target) return;
    openFoldsAround(target);
    target.scrollIntoView();
  }

  // A phone shows no scroll bar, so a formula or a table that is cut off would look complete.
  function markWhatScrolls() {
    const boxes = article.querySelectorAll(
      ".math, mjx-container[display], .pst-scrollable-table-container, pre, .scrolls",
    );
    const signs = new Map();
    const watcher = new ResizeObserver((changes) => {
      // Outside the observer's own turn, since a sign changes the sizes that it watches.
      requestAnimationFrame(() => {
        const measured = changes.map(({ target: box }) => [box, isCut(box)]);
        for (const [box, cut] of measured) {
          if (cut && !signs.has(box)) signs.set(box, addSign(box));
          if (signs.has(box)) signs.get(box).hidden = !cut;
        }
      });
    });
    for (const box of boxes) watcher.observe(box);
  }

  function isCut(box) {
    return box.scrollWidth > box.clientWidth + 2 && getComputedStyle(box).overflowX === "auto";
  }

  function addSign(box) {
    const sign = document.createElement("span");
    sign.className = "sclib-scrolls";
    sign.textContent = "scroll for more →";
    sign.ariaHidden = "true";
    box.tabIndex = 0; // for the arrow keys
    (box.closest(".math") ?? box).after(sign);
    return sign;
  }

  // On its own, a picture can be turned and zoomed.
  function linkPictures() {
    for (const image of article.querySelectorAll("figure img:not(a img, .sclib-still)")) {
      const link = Object.assign(document.createElement("a"), { href: image.src, title: "Enlarge" });
      link.className = "sclib-enlarge";
      image.replaceWith(link);
      link.append(image);
    }
  }

  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[href]");
    if (!link || link.pathname !== location.pathname) return;
    link.closest("dialog")?.close();
    showTarget(link.hash);
  });
  addEventListener("hashchange", () => showTarget(location.hash));

  // The solutions are folded, and the formulas typeset, only after this script has run.
  addEventListener("load", async () => {
    if (!article) return;
    linkPictures();
    await window.MathJax?.startup?.promise;
    markWhatScrolls();
    const [{ type }] = performance.getEntriesByType("navigation");
    if (type === "navigate") showTarget(location.hash); // otherwise the browser knows the place
  });
})();
