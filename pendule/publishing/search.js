// The search page, and the marks on the page that a result opens. Accents and capitals never count.
// A classic script, since a page opened from a file may not load modules.

/**
 * @typedef {{id: string, title: string, text: string, code: string}} Section The first is the page's top.
 * @typedef {{address: string, sections: Section[]}} Page
 * @typedef {{stemmer: {stemWord: (word: string) => string}, stopwords: string[], pages: Page[]}} Index
 * @typedef {(word: string) => boolean} Term Whether a folded word answers one word of the query.
 */

addEventListener("DOMContentLoaded", () => {
  const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
  const NOT_PROSE = "script, style, svg, math, mjx-container, .math, .mathjax_process, .pl-player, button";
  const SECTIONS_SHOWN = 3;
  const [BEFORE, EXCERPT] = [70, 220]; // characters
  const [PAGE_TITLE, SECTION_TITLE, PHRASE] = [30, 10, 8]; // what each is worth, in occurrences

  /** @type {Map<string, string>} */
  const foldings = new Map();

  /** @param {string} word */
  function folded(word) {
    if (!foldings.has(word)) {
      const bare = word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
      foldings.set(word, bare.replaceAll("œ", "oe").replaceAll("æ", "ae"));
    }
    return foldings.get(word) ?? word;
  }

  /** @param {string} text */
  function wordsOf(text) {
    return (text.match(WORD) ?? []).map(folded);
  }

  /**
   * @param {string} tag
   * @param {object} properties
   * @param {(Node | string)[]} children
   */
  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  /**
   * @param {string} text
   * @param {Term} wanted
   */
  function marked(text, wanted) {
    const pieces = [];
    let end = 0;
    for (const { 0: word, index } of text.matchAll(WORD)) {
      if (!wanted(folded(word))) continue;
      pieces.push(text.slice(end, index), element("mark", { className: "pl-found" }, word));
      end = index + word.length;
    }
    return [...pieces, text.slice(end)];
  }

  /**
   * A word finds those that it begins, and those of its family: « glisser » finds « glissement ».
   * @param {string} query
   * @param {Index} index
   * @returns {Term[]}
   */
  function termsOf(query, { stemmer, stopwords }) {
    const [typed, common] = [[...new Set(wordsOf(query))], new Set(stopwords.map(folded))];
    const telling = typed.filter((word) => !common.has(word));
    return (telling.length ? telling : typed).map((term) => {
      const stem = stemmer.stemWord(term);
      if (term.length < 3) return (word) => word === term;
      return (word) =>
        word.startsWith(term) || (word.startsWith(stem.slice(0, -1)) && stemmer.stemWord(word) === stem);
    });
  }

  /**
   * The sections of a page that hold every term, with its title's help, the best first.
   * @param {Page} page
   * @param {Term[]} terms
   * @param {string} query
   */
  function hitsIn({ sections }, terms, query) {
    const [heading, phrase] = [wordsOf(sections[0].title), wordsOf(query).join(" ")];
    const hits = sections.flatMap((section, rank) => {
      const [title, text] = [wordsOf(section.title), wordsOf(`${section.text} ${section.code}`)];
      const worth = terms.map(
        (term) =>
          Math.min(text.filter(term).length, SECTION_TITLE) +
          (title.some(term) ? (rank ? SECTION_TITLE : PAGE_TITLE) : 0),
      );
      if (!worth.some(Boolean) || !terms.every((term, i) => worth[i] || heading.some(term))) return [];
      const together = terms.length > 1 && [...title, ...text].join(" ").includes(phrase);
      const score = worth.reduce((a, b) => a + b) + (together ? PHRASE * terms.length : 0);
      return [{ section, score, words: [...title, ...text].filter((word) => terms.some((t) => t(word))) }];
    });
    return hits.sort((a, b) => b.score - a.score);
  }

  /**
   * Whole words, around the first place where the most terms meet.
   * @param {string} text
   * @param {Term[]} terms
   */
  function excerpt(text, terms) {
    const found = [...text.matchAll(WORD)].filter(([word]) => terms.some((term) => term(folded(word))));
    const met = found.map(({ index: from }) => {
      const near = found.filter(({ index }) => index >= from && index < from + EXCERPT - BEFORE);
      return terms.filter((term) => near.some(([word]) => term(folded(word)))).length;
    });
    const at = found[met.indexOf(Math.max(...met))]?.index ?? 0;
    const start = at > BEFORE ? text.lastIndexOf(" ", at - BEFORE) + 1 : 0;
    const end = text.indexOf(" ", start + EXCERPT);
    return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
  }

  /**
   * @param {Page} page
   * @param {ReturnType<typeof hitsIn>} hits
   * @param {Term[]} terms
   */
  function result({ address, sections }, hits, terms) {
    const wanted = (/** @type {string} */ word) => terms.some((term) => term(word));
    const highlight = [...new Set(hits.flatMap((hit) => hit.words))].join(" ");
    const link = (/** @type {Section} */ { id, title }) => {
      const href = `${address}?${new URLSearchParams({ highlight })}${id && `#${id}`}`;
      return element("a", { href }, ...marked(title, wanted));
    };
    const passages = hits.slice(0, SECTIONS_SHOWN).map(({ section }) => {
      const text = element("span", {}, ...marked(excerpt(section.text, terms), wanted));
      return element("p", {}, ...(section.id ? [link(section)] : []), text);
    });
    return element("li", {}, element("h2", {}, link(sections[0])), ...passages);
  }

  /**
   * @param {HTMLElement} place
   * @param {string} query
   * @param {Index} index
   */
  function showResults(place, query, index) {
    const terms = termsOf(query, index);
    const found = index.pages
      .map((page) => ({ page, hits: hitsIn(page, terms, query) }))
      .filter(({ hits }) => hits.length)
      .map((each) => ({ ...each, score: each.hits.reduce((sum, hit, i) => sum + hit.score / (i + 1), 0) }))
      .sort((a, b) => b.score - a.score);
    const quoted = `«\u00a0${query}\u00a0»`;
    const summary = found.length
      ? `${found.length} ${found.length > 1 ? "pages trouvées" : "page trouvée"} pour ${quoted}.`
      : `Aucune page ne contient ${quoted}. Vérifiez l’orthographe, ou essayez moins de mots.`;
    const results = found.map(({ page, hits }) => result(page, hits, terms));
    place.replaceChildren(
      element("p", { role: "status" }, summary),
      element("ol", { className: "pl-results" }, ...results),
    );
  }

  /**
   * @param {HTMLElement} article
   * @param {string[]} words
   */
  function markPage(article, words) {
    const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
    for (const text of texts.filter((each) => !each.parentElement?.closest(NOT_PROSE))) {
      const pieces = marked(text.data, (word) => words.includes(word));
      // In one span, or a flex box would set the pieces apart.
      if (pieces.length > 1) text.replaceWith(element("span", {}, ...pieces));
    }
    // The passage that was asked for may be folded, as a solution is.
    const section = document.getElementById(location.hash.slice(1));
    for (const fold of section?.querySelectorAll(":scope > details:has(mark)") ?? [])
      fold.setAttribute("open", "");

    const erase = element("button", { type: "button", className: "pl-erase" }, "Effacer le surlignage");
    erase.addEventListener("click", () => {
      for (const mark of article.querySelectorAll("mark.pl-found")) mark.replaceWith(...mark.childNodes);
      erase.remove();
    });
    article.before(erase);
  }

  const address = new URL(location.href);
  const [query, highlight] = ["q", "highlight"].map((key) => address.searchParams.get(key)?.trim());
  const [place, article] = [document.getElementById("search-results"), document.querySelector("article")];
  const { searchIndex } = /** @type {{searchIndex?: Index}} */ (window);
  if (query && place && searchIndex) {
    for (const field of document.getElementsByName("q")) Object.assign(field, { value: query });
    showResults(place, query, searchIndex);
  } else if (highlight && article) {
    markPage(article, wordsOf(highlight));
    // A link that the reader shares afterwards does not carry the marks.
    address.searchParams.delete("highlight");
    history.replaceState(null, "", address);
  }
});
