// What a record is called. A `contexte` is sought in its title first, and a recording keeps the texts that set it apart.
dw.titles = (() => {
  const { matches } = dw.dom;
  const { lineage } = dw.pieces;
  const { hasWords, isWhole, normal } = dw.phrases;
  const { SEPARATOR, captionOf, headingsOf, hintOf, openerOf, questionOf, rowsOf, spelled } = dw.context;
  const COMPARED_ROWS = 200;
  const BADGE = /^(\p{Lu}{1,2}|\p{Extended_Pictographic}\ufe0f?)$/u;

  /** @param {string} text @returns {string[]} */
  const phrasesOf = (text) => normal(text).split(SEPARATOR).map(normal).filter(Boolean);
  /** @param {RecordPiece} piece */
  const isTime = ({ slot, text, source }) =>
    slot === dw.pieces.TIME || /\d:\d\d/.test(text) || dw.times.masked(text, source, false) === dw.times.MASK;
  /** @param {RecordPiece} piece */
  const hasLetters = ({ text }) => /\p{L}/u.test(text);

  /** Whether the first of these texts is a person's initials, or an icon that is drawn as a letter. @param {RecordPiece[]} texts */
  const hasBadge = ([first, next]) => next !== undefined && BADGE.test(first.text) && !matches(first.source, "td, th");

  // A row's title runs to the first words that are its own: "edit 17 Ada", of `edit | 17 | Ada | Paris`.
  /** @param {PageRecord} row @param {RecordPiece[]} texts @returns {RecordPiece[]} */
  function titleOf({ element, nodes }, texts) {
    const isRow = (/** @type {Element} */ other) => dw.rows.isAlike(element, other) && !other.querySelector("th + th");
    const others = nodes.length > 1 ? [] : [...dw.rows.neighboursOf(element).filter(isRow).take(4)];
    const isShared = (/** @type {RecordPiece} */ { text, source }) =>
      others.length
        ? others.every((other) => dw.dom.squeeze(other.textContent).includes(text))
        : matches(source, "a, button");
    const end = texts.findIndex((piece) => hasLetters(piece) && !isTime(piece) && !isShared(piece));
    return end < 0 ? texts : texts.slice(0, end + 1);
  }

  /** What names its place, apart from its rows. @param {Element} el @returns {string[]} */
  function placesOf(el) {
    const caption = rowsOf(el).length ? "" : captionOf(el);
    const tag = dw.names.nameOf(el) ? "" : el.localName;
    return [hintOf(el), ...headingsOf(el), questionOf(el), openerOf(el), dw.context.landmarkOf(el), caption, tag];
  }

  /** @param {Element} el @param {string} phrase */
  const titles = (el, phrase) =>
    rowsOf(el).some(({ row, texts }) => {
      const whole = normal(spelled(texts));
      if (!hasWords(whole, phrase)) return false;
      const headings = texts.filter(({ kind }) => kind === "heading");
      const badge = texts.slice(0, Number(hasBadge(texts)));
      const titleEnd = normal(spelled([...badge, ...titleOf(row, texts.slice(badge.length))])).length;
      return hasWords(whole, phrase, titleEnd) || headings.some(({ text }) => hasWords(normal(text), phrase));
    });

  /** For a control in no row: the texts around it, and those of its box. The page itself is no record. @param {Element} el @returns {RecordPiece[][]} */
  function besideOf(el) {
    if (rowsOf(el).length) return [];
    const section = dw.records.of(el);
    const boxed = matches(section.element, "body, main, [role=main]") ? [] : dw.records.textsOf(section, el);
    return [dw.context.textsAround(el), boxed];
  }

  /** Whether these phrases are whole texts of its record, in that order, from its title on. @param {Element} el @param {string[]} phrases */
  function isExactly(el, phrases) {
    const places = placesOf(el).flatMap(phrasesOf);
    const rows = rowsOf(el).toReversed();
    const texts = rows.flatMap((one) => one.texts.flatMap(({ text }) => phrasesOf(text)));
    const isAmong = (/** @type {string[]} */ some, /** @type {string} */ phrase) =>
      some.some((text) => isWhole(text, phrase));
    const own = phrases.filter((phrase) => isAmong(texts, phrase) || !isAmong(places, phrase));
    let from = 0;
    for (const phrase of own) {
      from = texts.findIndex((text, n) => n >= from && isWhole(text, phrase)) + 1;
      if (!from) return false;
    }
    return !rows.length || own.some((phrase) => titles(el, phrase));
  }

  /**
   * Where these words are: in the title of the control's record, in what is over or beside that, only in passing, or nowhere.
   * @param {Element} el @param {string[]} phrases @param {boolean} exact @returns {"title" | "place" | "mention" | null}
   */
  function fit(el, phrases, exact) {
    if (!phrases.length) return "title";
    if (exact) return isExactly(el, phrases) ? "title" : null;
    const isIn = (/** @type {string[]} */ texts, /** @type {string} */ phrase, before = Infinity) =>
      texts.some((text) => hasWords(normal(text), phrase, before));
    /** @param {string} phrase */
    function find(phrase) {
      if (titles(el, phrase) || (!rowsOf(el).length && isIn([captionOf(el)], phrase))) return "title";
      // A line that was shortened may have lost the end of one phrase and the start of the next.
      if (phrase.includes("…") && isIn(dw.context.waysOf(el), phrase, 1)) return "title";
      const beside = besideOf(el);
      if (
        isIn(placesOf(el), phrase) ||
        isIn(
          beside.flat().map(({ text }) => text),
          phrase,
          1,
        )
      )
        return "place";
      const rows = rowsOf(el).map(({ texts }) => texts);
      if (!isIn([...[...rows, ...beside].map(spelled), ...dw.context.contentsOf(el)], phrase)) return null;
      return isIn([dw.names.nameOf(el)], phrase) ? "title" : "mention";
    }
    const found = phrases.map(find);
    if (found.includes(null)) return null;
    return found.includes("title") ? "title" : found.includes("mention") ? "mention" : "place";
  }

  /** Whether this is a row, with controls or none, whose first text holds one of the phrases. @param {Element} el @param {string} context */
  function isTitleOfRow(el, context) {
    const first = normal(dw.pieces.firstText(el)?.data ?? "");
    const begins = (/** @type {string} */ phrase) => hasWords(first, phrase) || hasWords(phrase, first, 1);
    return first !== "" && phrasesOf(context).some(begins) && dw.listings.isListed(el);
  }

  // Recordings

  /** Each text by its cell, and its place in that. @param {Element} row @param {RecordPiece[]} texts */
  function byColumn(row, texts) {
    const cellOf = (/** @type {RecordPiece} */ { source }) =>
      dw.rows.placeOf(lineage(source).find((node) => node.parentElement === row) ?? row);
    const cells = [...Map.groupBy(texts, cellOf)];
    return new Map(cells.flatMap(([cell, pieces]) => pieces.map((piece, n) => [piece, `${cell} ${n}`])));
  }

  /** The choices of texts that set a row apart from the others of its list, the sturdiest first. @param {PageRecord} row @param {RecordPiece[]} texts */
  function setApart(row, texts) {
    const all = row.nodes.length > 1 ? [] : dw.listings.like(row.element);
    const from = Math.max(0, all.indexOf(row.element) - COMPARED_ROWS / 2);
    const others = all.slice(from, from + COMPARED_ROWS).filter((other) => other !== row.element);
    const cells = others.flatMap((other) => [...byColumn(other, dw.records.textsOf({ ...row, nodes: [other] }, null))]);
    const [columns, own] = [Map.groupBy(cells, ([, column]) => column), byColumn(row.element, texts)];
    const valuesOf = (/** @type {RecordPiece} */ piece) =>
      (columns.get(own.get(piece) ?? "") ?? []).map(([{ text }]) => text);
    const apart = texts.filter((piece) => !valuesOf(piece).includes(piece.text));
    // A column in which a value comes twice holds a status or a category, which another row may have tomorrow.
    const unique = apart.filter((piece) => new Set(valuesOf(piece)).size === valuesOf(piece).length);
    const isPosition = (/** @type {RecordPiece} */ { text }) =>
      [0, 1].includes(Number(text.replace(/[#.)]/g, "")) - Math.max(0, all.indexOf(row.element)));
    const isWords = (/** @type {RecordPiece} */ piece) => hasLetters(piece) && !isTime(piece);
    const title = titleOf(row, texts).filter(isWords).slice(-1);
    const choices = [
      unique.filter(isWords),
      title.filter((piece) => apart.includes(piece) && piece === texts.find(isWords)),
      unique.filter((piece) => !isTime(piece) && !isPosition(piece)),
      unique.filter(isTime),
    ];
    const withTitle = (/** @type {RecordPiece[]} */ chosen) =>
      texts.filter((piece) => chosen.includes(piece) || title.includes(piece)).map(({ text }) => text);
    return choices.filter((chosen) => chosen.length).map(withTitle);
  }

  /** Whether its own name is its row's title, as that of "Order 1042" or "Remove Ada" is. @param {Element} el */
  function namesItsRow(el) {
    const [{ row }] = rowsOf(el);
    const title = titleOf(row, dw.records.textsOf(row, null)).at(-1);
    return title !== undefined && hasWords(normal(dw.names.nameOf(el)), normal(title.text));
  }

  // The contexts by which a recording may name a control, the best first. A row is named even if it is the only one.
  /** @param {Element} el @returns {{texts: string[], exact: boolean}[]} */
  function choicesOf(el) {
    const loose = ["", hintOf(el), ...dw.context.waysOf(el)].map((text) => ({ texts: [text], exact: false }));
    if (!rowsOf(el).length) return loose;
    const [inner, ...outer] = rowsOf(el).map(({ row, texts }) => setApart(row, texts));
    const outerTexts = outer.flatMap(([best = []]) => best);
    const places = [[], headingsOf(el).slice(-1), headingsOf(el), [openerOf(el)]];
    const exact = (inner.length ? inner : outerTexts.length ? [[]] : []).flatMap((texts) =>
      places.map((place) => ({ texts: [hintOf(el), ...place, ...outerTexts, ...texts], exact: true })),
    );
    return [...(namesItsRow(el) ? loose.slice(0, 1) : []), ...exact];
  }

  return { choicesOf, fit, hasBadge, isTitleOfRow, phrasesOf };
})();
