// Fits the slides to the screen once their formulas are typeset, and then starts reveal.js.
(() => {
  const TWO_LINES = 60;
  const SMALL_TYPE = 23;
  const SMALLEST_TYPE = 20;
  const overflows = (box) =>
    box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

  // A step of a proof is a paragraph with its displays, and the rest of their sentence.
  function stepsOf(content) {
    const steps = [];
    for (const element of [...content.children]) {
      const continues = element.matches(".math") || /^[a-z]/.test(element.textContent);
      if (!steps.length || !continues) steps.push(document.createElement("div"));
      steps.at(-1).append(element);
    }
    return steps.filter((step) => step.textContent.trim() || step.querySelector("svg"));
  }

  // A slide that is too full hands its last named step, such as "Step 2", on to the next.
  function divideProof(first) {
    const waiting = stepsOf(first.querySelector(".content"));
    const blank = first.cloneNode(true);
    blank.querySelector("h2").append(", continued");
    const startsStep = (step) => step.firstChild.innerHTML.trim().match(/^<(em|strong)>/);
    for (let slide = first; waiting.length; ) {
      const content = slide.querySelector(".content");
      while (waiting.length && !overflows(content)) content.append(waiting.shift());
      const steps = [...content.children];
      // One last line is not worth a slide, so the type will shrink a little instead.
      const lacksOneLine = !waiting.length && steps.at(-1).offsetHeight < TWO_LINES;
      if (overflows(content) && steps.length > 1 && !lacksOneLine) {
        const named = steps.findLastIndex(startsStep);
        const keepsEnough = named > 0 && steps[named].offsetTop - steps[0].offsetTop > TWO_LINES;
        const leaving = steps.splice(keepsEnough ? named : -1);
        for (const step of leaving) step.remove();
        waiting.unshift(...leaving);
      }
      for (const step of steps.slice(1)) step.className = "fragment";
      if (waiting.length) slide = slide.parentElement.appendChild(blank.cloneNode(true));
    }
  }

  // A short slide gets larger type. A question must fit with any one of its answers open.
  function fitType(content) {
    const growth = content.matches("figcaption") ? 0 : 5;
    let size = parseFloat(getComputedStyle(content).fontSize) + growth;
    content.style.fontSize = `${size}px`;
    for (const answer of [...content.querySelectorAll("details"), {}]) {
      answer.open = true;
      while (overflows(content) && size > SMALLEST_TYPE) content.style.fontSize = `${--size}px`;
      answer.open = false;
    }
  }

  // A statement stays on one slide. A long one gets two columns before it gets small type.
  function widenStatement(content) {
    if (parseFloat(content.style.fontSize) >= SMALL_TYPE) return;
    content.removeAttribute("style");
    content.classList.add("columns");
    fitType(content);
  }

  async function start() {
    await MathJax.startup.defaultPageReady();
    // The caption goes beside a picture, unless that is very wide.
    for (const image of document.querySelectorAll("figure > img:not(.sclib-still)")) {
      await image.decode();
      image.parentElement.classList.toggle("wide", image.naturalWidth > 2 * image.naturalHeight);
    }
    document.querySelectorAll("section.proof").forEach(divideProof);
    document.querySelectorAll(".content, figcaption").forEach(fitType);
    document.querySelectorAll(".box > .content").forEach(widenStatement);
    document.querySelector(".reveal").classList.remove("measuring");
    await Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0.02,
      center: false,
      display: "flex",
      hash: true,
      slideNumber: "c/t",
      transition: "none",
      pdfSeparateFragments: false,
      scrollActivationWidth: null,
      plugins: [RevealNotes],
    });
  }

  // reveal.js ignores the keyboard while a slider has the focus.
  const release = ({ target }) => target.type === "range" && target.blur();
  const DECK_KEYS = [" ", "PageDown", "PageUp", "Escape"];
  addEventListener("pointerup", release);
  addEventListener("keydown", (event) => DECK_KEYS.includes(event.key) && release(event), true);

  // Each formula carries its own glyphs, so that it shows in the speaker's window too.
  window.MathJax = {
    tex: { packages: { "[-]": ["noundefined"] } },
    svg: { fontCache: "local" },
    options: { enableMenu: false, menuOptions: { settings: { assistiveMml: false } } },
    startup: { pageReady: start },
  };
})();
