// All that the page says of one control: which it is, and how things stand around it.
/**
 * A part is one string, since the driver most often only asks whether it is the same: its kind, then a line for each piece.
 * @typedef {string} SightPart
 */
dw.sights = (() => {
  const { fleeting, matches, parentOf } = dw.dom;
  const { subjectOf } = dw.names;
  const { TIME, lineage, read } = dw.pieces;
  const { headingsAround, headingsOver, rowsAround, sectionsAround, textsOf } = dw.records;
  const { beforeList, firstRowOf, inSection, openedFrom, page, spanOf } = dw.surroundings;
  const REAL_LINKS = `${dw.rows.LINKS}:is(:not([href^='#']), [href^='#/'], [href^='#!'])`;
  const CONTROL = "<control>";
  const REMEMBERED = 20_000;

  // The document's address. A replaceState leaves it as it is; a new entry in the history for another path does not.
  const addressOf = (/** @type {string} */ url) => dw.keys.address(url).replace(/#(?![/!]).*/, "");
  const here = () => addressOf(location.href);
  let address = here();
  const pathOf = (/** @type {string} */ text) => text.replace(/\?[^#]*/g, "");
  let route = "";
  navigation?.addEventListener("currententrychange", (/** @type {any} */ { navigationType, from }) => {
    const moved = navigationType !== "replace" && pathOf(here()) !== pathOf(addressOf(from.url));
    if (moved) route = pathOf(here()) === pathOf(address) ? "" : here();
  });

  // A call saves only digests. The texts wait here, so that a later call on this page can quote what was replaced.
  /** @type {Set<string>} */
  let said = new Set();
  /** @param {string} text */
  function remembered(text) {
    if (said.size > REMEMBERED) said = new Set([...said].slice(-REMEMBERED / 2));
    said.delete(text);
    said.add(text);
    return text;
  }

  /** @param {RecordPiece} piece @param {boolean} isTitle */
  const lasting = ({ kind, text, source }, isTitle) =>
    kind === "key" || kind === "field" ? text : dw.times.masked(text, source, isTitle || kind === "heading");

  /** @type {() => Element | undefined} The row under the pointer. */
  const pointedRow = fleeting(() => {
    const innermost = [...document.querySelectorAll(":hover")].at(-1);
    const hasOtherControls = (/** @type {Element} */ node) =>
      dw.rows.controlsIn(node).some((el) => !matches(el, ":hover"));
    return innermost && lineage(innermost).find((node) => dw.listings.isListed(node) && hasOtherControls(node));
  });
  // A row may show its buttons in place of its date while the pointer is on it, so their texts are told from the rest.
  /** @param {RecordPiece[]} pieces @param {Element | undefined} row */
  function withControlsOf(pieces, row) {
    const isInControl = (/** @type {RecordPiece} */ { kind, slot, source }) => {
      const depth = row && kind === "text" && !slot ? lineage(source).indexOf(row) : -1;
      return depth > 0 && lineage(source).slice(0, depth).some(dw.controls.isControl);
    };
    return pieces.map((piece) => (isInControl(piece) ? { ...piece, slot: CONTROL } : piece));
  }

  /** @param {string} kind @param {RecordPiece[]} pieces @returns {SightPart} */
  function written(kind, pieces) {
    const first = kind === "row" && pieces.find((piece) => piece.kind === "text" || piece.kind === "heading");
    const lineOf = (/** @type {RecordPiece} */ piece) =>
      `${piece.kind}\t${dw.dom.squeeze(piece.slot)}\t${remembered(lasting(piece, piece === first && piece.slot !== TIME))}`;
    return [kind, ...pieces.map(lineOf)].join("\n");
  }

  /** Computes once for all the controls of a record. @template T @param {(record: PageRecord) => T} compute @returns {(record: PageRecord) => T} */
  function perRecord(compute) {
    const answers = fleeting(() => new Map());
    return (record) => {
      const known = answers(record.element);
      if (!known.has(record.variant)) known.set(record.variant, compute(record));
      return known.get(record.variant);
    };
  }

  const piecesOf = perRecord(({ nodes, skips }) => read(nodes, skips, { keys: true }));
  const rowPart = perRecord((row) => written("row", withControlsOf(piecesOf(row), row.element)));
  const sectionPart = perRecord((section) => written("section", withControlsOf(inSection(section), pointedRow())));
  /** @type {(first: Element) => SightPart} */
  const introPart = fleeting((/** @type {Element} */ first) => written("intro", beforeList(first)));
  /** @type {(section: Element) => SightPart} */
  const regionPart = fleeting((/** @type {Element} */ section) => written("headings", headingsAround(section)));
  /** @type {() => SightPart} */
  const pagePart = fleeting(() =>
    written("page", [...withControlsOf(page().shown, pointedRow()), ...page().selection]),
  );

  // A row's first text. A figure before it, such as the row's position, says too little alone; one after a field is its result.
  const firstTextOf = perRecord((row) => {
    const named = textsOf(row, null).filter((piece) => piece.slot !== TIME && lasting(piece, true) !== dw.times.MASK);
    const texts = (named.length ? named : textsOf(row, null)).map((piece) => lasting(piece, true));
    const end = texts.findIndex((text) => /[a-z\u00c0-\ud7ff]/i.test(text));
    const beginsWithField = piecesOf(row).find(({ kind }) => kind !== "key")?.kind === "field";
    return (beginsWithField ? [texts[end] ?? ""] : texts.slice(0, Math.max(0, end) + 1)).join(" ");
  });

  // The keys that name a row. A link to its customer, or a key that the next row shares, is none.
  const idsOf = perRecord((record) => {
    const row = record.element;
    const ids = piecesOf(record).filter(
      ({ kind, slot, text }) => kind === "key" && dw.keys.isId([slot, text], dw.rows.placeOf(row)),
    );
    const others = ids.length ? [row.previousElementSibling, row.nextElementSibling].filter((el) => el !== null) : [];
    const shared = new Set(read(others, () => false, { keys: true }).map(({ text }) => text));
    const isSure = (/** @type {Element} */ source) => !matches(source, "a") || dw.rows.isRepeatedIn(source, row);
    return ids
      .filter(({ text }) => !shared.has(text))
      .map(({ text, source }) => ({ text, source, sure: isSure(source) }));
  });
  /** The first is enough: a row may gain and lose links. @param {Element} el @param {PageRecord} row */
  const idOf = (el, row) => idsOf(row).find(({ source, sure }) => sure || source === el)?.text ?? "";

  /** @type {(el: Element) => RecordKey[]} Its own, and those of all that it lies in. */
  const keysOver = fleeting((/** @type {Element} */ el) => [
    ...dw.keys.of(el),
    ...lineage(el).slice(1, 2).flatMap(keysOver),
  ]);
  /** @type {(form: Element) => RecordKey[]} What the form sends whichever of its rows is used. */
  const sentWith = fleeting((/** @type {Element} */ form) =>
    [form, ...form.querySelectorAll(":scope > [type=hidden]")].flatMap(dw.keys.of),
  );
  /** @type {(el: Element) => string} */
  const keysOf = fleeting((/** @type {Element} */ el) => {
    if (matches(el, REAL_LINKS)) return `${dw.keys.of(el)}`;
    const subject = subjectOf(el);
    const elsewhere =
      subject.form instanceof Element && !lineage(el).includes(subject.form) ? sentWith(subject.form) : [];
    return `${[...(subject === el ? [] : dw.keys.of(subject)), ...keysOver(el), ...elsewhere]}`;
  });

  // A button that is only called "in 2 hours" is not the one called "in 3 hours".
  /** @param {Element} el @returns {string} */
  function nameOf(el) {
    const subject = dw.names.describedBy(el);
    const whole = dw.names.name(subject) || (subject === el ? "" : dw.names.name(el));
    const masked = dw.times.masked(whole, el, true);
    return masked === dw.times.MASK && !matches(el, dw.rows.LINKS) ? whole : masked;
  }

  // Without a name, a control is told from the next by its icon, by what its author calls it, and a field by its caption.
  /** @param {Element} el @param {PageRecord[]} rows */
  function standInName(el, rows) {
    const texts = !rows.length && dw.names.isField(el) && dw.context.captionOf(el) ? dw.context.textsAround(el) : [];
    const isBefore = texts[0] && texts[0].source.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING;
    const caption = isBefore ? lasting(texts[0], false).replace(/\d/g, "") : "";
    return `${dw.hints.iconOf(el)} ${dw.hints.givenWords(el)} ${caption}`;
  }

  /** Its rows, less the entries of a toolbar in one. @param {Element} el @param {RowScope} scope */
  function rowsOf(el, scope) {
    const rows = rowsAround(el, scope);
    const from = rows.findIndex((row, n) => n === rows.length - 1 || row.element === el || textsOf(row, el).length > 0);
    return rows.slice(from);
  }

  /** The headings, and the section or the words before the list. @param {Element} el @param {RowScope} scope @param {PageRecord[]} rows */
  function around(el, scope, rows) {
    const outer = rows.at(-1);
    const first = outer && (scope.at(-1)?.[0] === "line" ? parentOf(outer.element) : firstRowOf(outer.element));
    const headings = written("headings", [...(outer ? headingsOver(rows[0].element, el) : []), ...openedFrom(el)]);
    const list = first ? [...spanOf(first), parentOf(outer.element).childElementCount] : [0, 0, 0];
    if (scope.some(([kind]) => kind === "row" || kind === "line")) return { parts: [headings, introPart(first)], list };
    const sections = sectionsAround(el, outer?.element);
    return { parts: [headings, regionPart(sections[sections.length - 1].element), ...sections.map(sectionPart)], list };
  }

  /** @param {Element} el @param {RowScope} scope */
  function of(el, scope) {
    const [rows, name, linked] = [rowsOf(el, scope), remembered(nameOf(el)), matches(el, REAL_LINKS)];
    const { parts, list } = linked ? { parts: [], list: [0, 0, 0] } : around(el, scope, rows);
    const state = (/** @type {string} */ selector) =>
      Number(rows.some(({ nodes }) => nodes.some((node) => node instanceof Element && matches(node, selector))));
    const times = rows.flatMap(piecesOf).filter((piece) => lasting(piece, false) !== piece.text);
    return {
      address: linked ? address : route || address,
      role: dw.names.role(subjectOf(el)),
      name,
      keys: keysOf(el) + (name ? "" : standInName(el, rows)),
      linked,
      firstText: remembered(rows.map(firstTextOf).join(" ")),
      id: rows.length ? idOf(el, rows[0]) : "",
      times: times.map(({ text }) => text).join(),
      pointed: 2 * state(":hover") + state(":focus-within"),
      parts: [...rows.map(rowPart), ...parts],
      list,
      inSelected: linked
        ? []
        : page().selection.flatMap((item) => (lineage(el).includes(item.source) ? [lasting(item, false)] : [])),
    };
  }

  /** The controls of a frame also act on the row or card that holds it, under the headings over it. @param {Element} owner */
  const aroundFrame = (owner) => [
    ...rowsAround(owner).map((row) => written("section", piecesOf(row))),
    written("headings", headingsOver(owner, owner)),
    introPart(owner),
  ];

  return {
    aroundFrame,
    keysOf,
    of,
    pagePart,
    rowsOf,
    address: () => route || address,
    recall: () => [...said],
    // Numbers that last keep the address of their first look.
    begin() {
      [address, route] = [here(), ""];
    },
    // A resumed document goes by the address that it was opened at, which it may have replaced while it loaded.
    resume() {
      const opened = performance.getEntriesByType("navigation")[0];
      if (opened && navigation?.activation?.entry.key === navigation?.currentEntry?.key)
        address = addressOf(opened.name);
    },
  };
})();
