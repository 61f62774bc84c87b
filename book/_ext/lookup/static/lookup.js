// Extends Sphinx's search, which ignores numbers, knows one spelling, and shows formulas as TeX.
(() => {
  const { _parseQuery: parse, _performSearch: perform } = Search;
  const NUMBERS = /\d+(?:\.\d+)?/g;
  const KIND = /^(algo|assum|coro|defi|exam|lemma|prop|rem|theo|thm)/i;
  const withoutAccents = (text) => text.normalize("NFD").replace(/\p{M}/gu, "");
  const folded = (text) => withoutAccents(text).toLowerCase().replace(/iz(?=[aei])/g, "is");

  // Of the glossary's words that differ only by an accent, or by s for z, take the book's own.
  function respelled(query) {
    const { indexentries, terms } = Search._index;
    const known = Object.keys(indexentries).flatMap((term) => term.split(/[\s']/));
    const pages = (word) => [terms[new Stemmer().stemWord(word)] ?? []].flat().length;
    const spellings = (word) =>
      known.filter((one) => folded(one) === folded(word)).sort((a, b) => pages(b) - pages(a));
    return query.replace(/\p{L}+/gu, (word) => spellings(word)[0] ?? word);
  }

  const asResult = ([name, about, page, anchor], score) => {
    const title = about ? `${name}: ${about}` : name;
    return [page, title, anchor && `#${anchor}`, null, score, page];
  };

  // All that has the query's number. What also shares its words, or its brackets, comes last,
  // which is where Sphinx wants the best result.
  function numbered(query) {
    const [number] = query.match(NUMBERS) ?? [];
    const hints = folded(query).match(/\p{L}+|\(/gu) ?? [];
    // All statements share one counter, so whoever asks for a theorem may mean a lemma.
    const fits = (name, hint) => folded(name).includes(hint) + (KIND.test(hint) && KIND.test(name));
    const score = (name) => hints.reduce((sum, hint) => sum + fits(name, hint), 0);
    return SCLIB_NUMBERED.filter(([name]) => name.match(NUMBERS)?.includes(number))
      .filter(([name]) => number.includes(".") || score(name))
      .reverse()
      .map((entry) => asResult(entry, score(entry[0])))
      .sort((one, other) => one[4] - other[4]);
  }

  // Sphinx wants half of a term. "Hölder" should be enough for "Hölder's inequality".
  function termsBeginningWith(query) {
    const { indexentries, docnames } = Search._index;
    return Object.entries(indexentries)
      .filter(([term]) => query.length < term.length / 2 && term.startsWith(`${query}'s `))
      .map(([term, [[page, anchor]]]) => [docnames[page], term, `#${anchor}`, null, 0, ""]);
  }

  // The statements whose title is the query, or little more. The first in the book comes last.
  function titled(query) {
    const fits = (title) => folded(title).includes(folded(query)) && query.length >= title.length / 2;
    const boxes = SCLIB_NUMBERED.filter(([name, title]) => KIND.test(name) && fits(title));
    return boxes.reverse().map((entry) => asResult(entry, 0));
  }

  Search._parseQuery = (query) => parse(respelled(query.trim()));
  Search._performSearch = (query, ...rest) => {
    if (/\d\.\d/.test(query)) return numbered(query);
    const results = perform(query, ...rest);
    const terms = results.filter(([, , anchor]) => anchor.startsWith("#term-"));
    const others = results.filter((result) => !terms.includes(result));
    const named = termsBeginningWith(query.toLowerCase());
    return [...others, ...titled(query), ...named, ...terms, ...numbered(query)];
  };

  function excerpt(page, stems, anchor) {
    const target = anchor ? page.getElementById(decodeURIComponent(anchor.slice(1))) : null;
    if (target?.matches(".math, p")) return target;
    let scope = target ?? page.body;
    while (scope.matches("dt")) scope = scope.nextElementSibling; // a term may have several names
    const paragraphs = [...scope.querySelectorAll("article p:not(.admonition-title), article td")];
    const hits = (one) => stems.filter((stem) => one.textContent.toLowerCase().includes(stem)).length;
    return target ? paragraphs[0] : paragraphs.sort((one, other) => hits(other) - hits(one))[0];
  }

  Search.makeSearchSummary = (html, stems, anchor) => {
    const summary = Object.assign(document.createElement("p"), { className: "context" });
    const found = excerpt(new DOMParser().parseFromString(html, "text/html"), [...stems], anchor);
    if (!found) return summary;
    for (const part of found.querySelectorAll(".headerlink, .eqno")) part.remove();
    summary.textContent = found.textContent;
    MathJax.typeset([summary]); // before Sphinx highlights words, which would cut a formula in two
    return summary;
  };
})();
