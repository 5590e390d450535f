// The record on which a control acts: its rows, else its dialog, form or section. In doubt the larger one is taken,
// since more text can only refuse more.
/**
 * @typedef {"row" | "line" | "item" | "self"} RowKind
 * An "item" may be a row, or only an entry of a toolbar, so the section around its list counts too.
 * A "line" has no element of its own. "self" is a link of the site's navigation.
 * @typedef {[kind: RowKind, depth: number, tag: string][]} RecordScope The rows around a control, innermost first.
 * @typedef {{kind: "row" | "section", element: Element, pieces: RecordPiece[]}} RecordPart
 */
dw.records = (() => {
  const { closest, fleeting, hasText, matches, parentOf } = dw.dom;
  const { isField, name, role, subjectOf } = dw.names;
  const { firstText, read } = dw.pieces;
  const { DIALOGS, LIVE, NAVIGATION, ROWS, SECTIONS, inside, over, titleOf } = dw.outline;
  const BUTTONS = "button, [role=button]";
  const ENTRIES = "textarea, select, input:not([type=checkbox], [type=submit], [type=button], [type=hidden])";
  const LINKS = "a[href]:not([href='#'], [href=''], [href^='javascript:' i])";
  const SITE = `${NAVIGATION}, [role=banner], header:not(:is(${SECTIONS}, ${DIALOGS}) *)`;
  const NEIGHBOURS = 12;

  /** @param {Element} el @param {string} selector @returns {Element | null} */
  const nearest = (el, selector) => closest(el, (/** @type {Element} */ node) => matches(node, selector));
  /** @type {(el: Element) => Element[]} The element and its ancestors. */
  const lineage = fleeting((/** @type {Element} */ el) => [el, ...(parentOf(el) ? lineage(parentOf(el)) : [])]);

  // A button that is only called "in 2 hours" is not the one called "in 3 hours".
  /** @type {(el: Element) => string} */
  const nameOf = fleeting((/** @type {Element} */ el) => {
    const subject = dw.names.describedBy(el);
    const whole = name(subject) || (subject === el ? "" : name(el));
    const lasting = dw.times.masked(whole, el, true);
    return lasting === dw.times.MASK && !matches(el, LINKS) ? whole : lasting;
  });
  // Controls of one kin could be taken for one another.
  /** @type {(el: Element) => string} */
  const kinOf = fleeting(
    (/** @type {Element} */ el) => `${role(subjectOf(el))}\n${nameOf(el) || `\n${dw.hints.hintOf(el)}`}`,
  );

  /** @type {() => Map<Element, Element[]>} The controls in each element. */
  const census = fleeting(() => {
    const found = new Map();
    for (const el of dw.marks.controls()) {
      for (const node of lineage(el)) if (!found.get(node)?.push(el)) found.set(node, [el]);
    }
    return found;
  });
  /** @param {Element} node */
  const controlsIn = (node) => census().get(node) ?? [];

  /** @param {Element} el The controls before and after it, and the first of each element around it. */
  function neighboursOf(el) {
    const all = dw.marks.controls();
    const near = [
      all[all.indexOf(el) - 1],
      all[all.indexOf(el) + 1],
      ...lineage(el).map((node) => controlsIn(node)[0]),
    ];
    return [...new Set(near)].filter((other) => other?.isConnected);
  }

  // "Remove Ada" in Ada's row does what "Remove Bo" does in Bo's.
  /** @param {Element} el @param {Element} row */
  function jobOf(el, row) {
    const title = firstText(row)?.data.trim() ?? "";
    return isField(subjectOf(el)) || nameOf(el) === title ? kinOf(el) : kinOf(el).replace(title, "");
  }
  /** @type {(list: Element) => Map<string, Set<Element>>} The children that hold a control for each job. */
  const jobsIn = fleeting((/** @type {Element} */ list) => {
    const jobs = new Map();
    for (const el of controlsIn(list).filter((control) => control !== list)) {
      const child = lineage(el)[lineage(el).length - lineage(list).length - 1];
      const job = jobOf(el, child);
      jobs.set(job, (jobs.get(job) ?? new Set()).add(child));
    }
    return jobs;
  });
  /** @param {Element} el @param {Element} node The siblings of `node` that have a control like `el`, and `node`. */
  const peersOf = (el, node) => jobsIn(parentOf(node)).get(jobOf(el, node)) ?? new Set();

  /** @type {(node: Element) => string} */
  const contentOf = fleeting((/** @type {Element} */ node) => {
    const held = [...node.querySelectorAll("input, select, img")];
    return node.textContent + held.map((el) => ("value" in el ? el.value : el.getAttribute("src")));
  });
  /** @type {(node: Element) => boolean} Whether it shows more than buttons. */
  const bears = fleeting(
    (/** @type {Element} */ node) =>
      !matches(node, BUTTONS) &&
      (hasText(node, (/** @type {Element} */ el) => !matches(el, BUTTONS)) ||
        node.querySelector(`:is(img, ${ENTRIES}):not(button *)`) !== null),
  );

  /** @param {Element} el */
  const isTall = (el) => el instanceof HTMLElement && el.offsetHeight >= innerHeight / 2;
  // `#sidebar` and `#workspace` are no series, though each has a menu button. `#post-17` may be in one.
  /** @param {Element} node */
  const isPane = (node) => /^\D+$/.test(node.id) && !matches(node, ROWS) && isTall(node);

  // Whether a sibling of the same make offers the same control for something else.
  /** @param {Element} el @param {Element} node */
  function isRepeated(el, node) {
    const isAlike = (/** @type {Element} */ other) =>
      other.localName === node.localName &&
      contentOf(other) !== contentOf(node) &&
      (matches(node, ROWS) || !node.classList.length || [...node.classList].some((c) => other.classList.contains(c)));
    return peersOf(el, node).values().take(NEIGHBOURS).some(isAlike) && !isPane(node);
  }
  /** @type {(node: Element) => boolean} */
  const isInSeries = fleeting((/** @type {Element} */ node) => controlsIn(node).some((el) => isRepeated(el, node)));

  /** @type {(list: Element) => Map<Element, number>} */
  const placesIn = fleeting((/** @type {Element} */ list) => new Map([...list.children].map((el, n) => [el, n])));
  /** @param {Element} node */
  const placeOf = (node) => (node.parentElement && placesIn(node.parentElement).get(node)) ?? 0;
  /** @param {Element} row @returns {Element[]} */
  function columnHeads(row) {
    const cells = [...(row.closest("table")?.rows[0]?.cells ?? [])];
    return row.localName === "tr" && cells.length > 1 && cells[1].localName === "th" ? cells : [];
  }

  // What lies beside `node`, on its line and short of the next control like it.
  /** @param {Element} el @param {Element} node @returns {Node[]} */
  function lineOf(el, node) {
    const [peers, { top, bottom }] = [peersOf(el, node), node.getBoundingClientRect()];
    const side = (/** @type {"previousSibling" | "nextSibling"} */ step) => {
      const nodes = [];
      for (let at = node[step]; at && nodes.length < NEIGHBOURS; at = at[step]) {
        if (peers.has(/** @type {Element} */ (at))) break;
        nodes.push(at);
      }
      const isLevel = (/** @type {DOMRect} */ rect) => rect.top < bottom - 2 && rect.bottom > top + 2;
      return nodes
        .filter((other) => firstText(other) || other instanceof Element)
        .filter((other) => dw.reach.rectsOf(other).some(isLevel));
    };
    return [...side("previousSibling").reverse(), node, ...side("nextSibling")];
  }

  /** @param {Element} el @param {Element} node @returns {RowKind | undefined} */
  function rowKind(el, node) {
    if (matches(node, "main, td, th, tbody, thead") || inside(node).some(({ rank }) => rank === 1)) return undefined;
    if (node.role === "row" || columnHeads(node).length) return "row";
    // The fields of a form are no records, whatever buttons stand beside each.
    const isEntry = matches(subjectOf(el), ENTRIES);
    if (bears(node) && (isEntry ? nameOf(el) && isRepeated(el, node) : isInSeries(node))) return "row";
    if (matches(node, ROWS)) {
      if ([el, node].flatMap(dw.keys.of).some((key) => dw.keys.isId(key, placeOf(node)))) return "row";
      return isEntry || node.querySelector(":scope > th") ? undefined : "item";
    }
    if (peersOf(el, node).size < 2 || (node !== el && bears(node))) return undefined;
    const isLabel = (/** @type {Node} */ other) =>
      other !== node && (other instanceof Text || bears(/** @type {Element} */ (other)));
    return lineOf(el, node).some(isLabel) ? "line" : undefined;
  }

  // It is decided at the look and kept, so that a row is still a row once it is the last of its list.
  /** @param {Element} el @returns {RecordScope} */
  function scopeOf(el) {
    /** @type {RecordScope} */
    const rows = [];
    for (const [depth, node] of lineage(el).slice(0, -2).entries()) {
      if (matches(node, SITE) && matches(el, LINKS)) rows.splice(0, rows.length, ["self", 0, el.localName]);
      const kind = rowKind(el, node);
      if (kind && (kind !== "line" || !rows.length)) rows.push([kind, depth, node.localName]);
    }
    return rows;
  }

  // A card begins with a heading, and ends where that heading's reach does.
  /** @param {Element} node */
  function isCard(node) {
    const title = titleOf(node);
    for (const outer of title ? lineage(node) : []) {
      if (outer !== node && matches(outer, `${SECTIONS}, ${DIALOGS}, body`)) return true;
      let next = outer.nextSibling;
      while (next && !firstText(next)) next = next.nextSibling;
      if (next) return next instanceof Element && (titleOf(next)?.rank ?? Infinity) <= (title?.rank ?? 0);
    }
    return false;
  }

  /** @type {(node: Element) => Element} The nearest dialog, form, section or card that says something of its own. */
  const sectionAt = fleeting((/** @type {Element} */ node) => {
    if (node === document.body || !parentOf(node)) return node;
    const tagged =
      matches(node, `${DIALOGS}, form, search, main, [role=main]`) || (matches(node, SECTIONS) && inside(node).length);
    const isProse = (/** @type {Element} */ el) =>
      !matches(el, `a, ${BUTTONS}`) && (tagged || el !== titleOf(node)?.el);
    const says = (tagged || isCard(node)) && (hasText(node, isProse) || node.querySelector(ENTRIES));
    return says ? node : sectionAt(parentOf(node));
  });

  /** @param {Element} el */
  const isPassing = (el) => matches(el, `${LIVE}, ${DIALOGS}`);
  // An `aside` in all but name: a tall, narrow column that is pinned, or scrolls on its own.
  /** @param {Element} el */
  function isSidePanel(el) {
    if (!(el instanceof HTMLElement && isTall(el))) return false;
    const holder = lineage(el).find((node) => node !== el && node.clientWidth > 0);
    const { position, overflowY } = dw.dom.styleOf(el);
    return 3 * el.offsetWidth < (holder?.clientWidth ?? 0) && /absolute|fixed|auto|scroll/.test(position + overflowY);
  }
  /** @param {Element} el What a section leaves out. */
  const isNested = (el) =>
    isPassing(el) || matches(el, NAVIGATION) || (matches(el, SECTIONS) && inside(el).length > 0) || isSidePanel(el);
  /** @param {Element} node */
  const makeOf = (node) => `${node.localName} ${controlsIn(node).map((el) => el.localName)}`;

  /** @type {(root: Node) => Map<number, Element[]>} A grid with a pinned column draws each row in several parts. */
  const rowsByTop = fleeting((/** @type {Document} */ grid) =>
    Map.groupBy(grid.querySelectorAll("[role=row]"), (row) => Math.round(row.getBoundingClientRect().top)),
  );
  /** @param {Element} row */
  function partsOfRow(row) {
    const grid = row.role === "row" && (row.closest("[role$=grid], [role=table]") ?? row.getRootNode());
    return (grid && rowsByTop(grid).get(Math.round(row.getBoundingClientRect().top))) || [row];
  }

  /** @type {(element: Element) => Map<string, RecordPart>} Each part is read once, for all its controls. */
  const readings = fleeting(() => new Map());
  /** @type {(el: Element) => number} */
  const serial = dw.dom.hold;

  // `within` is the row or item that was read just before: the others of its list are other records.
  // With `selection`, the items that are selected count too: a toolbar acts on them.
  /** @param {"row" | "section"} kind @param {Element} element @param {() => Node[]} nodes @param {Element} [within] */
  function partAt(kind, element, nodes, within, selection = false) {
    const [list, make] = within ? [parentOf(within), makeOf(within)] : [];
    const variant = `${kind} ${list && serial(list)} ${make} ${selection}`;
    const isPeer = (/** @type {Element} */ el) => list && parentOf(el) === list && makeOf(el) === make;
    const isLeft = kind === "row" ? isPassing : isNested;
    const skips = (/** @type {Element} */ el) => el !== element && (isLeft(el) || isPeer(el));
    // The endpoints that matter to a control are those around it. Its section may hold others, such as a heartbeat's.
    const counts = (/** @type {RecordPiece} */ { kind: piece, slot, text, source }) =>
      piece === "selected"
        ? selection
        : kind === "row" || piece !== "key" || source === element || !dw.keys.isEndpoint([slot, text]);
    const part = readings(element).get(variant) ?? { kind, element, pieces: read(nodes(), skips).filter(counts) };
    readings(element).set(variant, part);
    return part;
  }

  /** @param {Element} el @param {RecordScope} scope @returns {RecordPart[]} Innermost first. */
  function partsOf(el, scope) {
    const nodes = scope.map(([, depth]) => lineage(el)[depth]);
    const parts = scope.map(([kind], n) =>
      partAt("row", nodes[n], () => (kind === "line" ? lineOf(el, nodes[n]) : partsOfRow(nodes[n])), nodes[n - 1]),
    );
    if (scope.some(([kind]) => kind !== "item")) return parts;
    const [inner] = [nodes.at(-1) ?? el];
    const section = sectionAt(parentOf(inner) ?? inner);
    // What a section leaves out still counts for a control that lies in it.
    const between = lineage(inner).slice(1, -lineage(section).length).filter(isNested);
    const selection = !nearest(el, "[aria-selected], [role=option]");
    const sections = [...between, section].map((node) =>
      partAt("section", node, () => [node], nodes.at(-1), selection),
    );
    return [...parts, ...sections];
  }

  /** @type {(row: Element) => Element | null} The row that opens a group, or holds the first half of a record. */
  const leaderOf = (row) => leadersIn(parentOf(row)).get(row) ?? null;
  /** @type {(body: Element) => Map<Element, Element | null>} */
  const leadersIn = fleeting((/** @type {Element} */ body) => {
    const [leaders, width] = [new Map(), body.firstElementChild?.childElementCount];
    let leader = null;
    for (const row of body.children) {
      if (row.childElementCount === width) leader = row;
      else leaders.set(row, leader);
    }
    return leaders;
  });

  // The headings over a control's record, outermost first. In a table, also its group and its column.
  /** @param {Element} el @param {RecordScope} scope @returns {RecordPiece[]} */
  function placeOver(el, scope) {
    if (scope.at(-1)?.[0] === "self") return [];
    const record = scope.length ? lineage(el)[scope[0][1]] : sectionAt(parentOf(el) ?? el);
    const row = scope.length ? nearest(record, "tr") : null;
    const cell = lineage(el).find((node) => row && node.parentElement === row);
    const heads = row ? [leaderOf(row), cell && columnHeads(row)[placeOf(cell)]] : [];
    const named = heads.flatMap((head) => (head && !head.contains(el) ? read([head], isPassing) : []));
    return [...over(record).map(asPiece), ...named.filter(({ kind }) => kind === "text")];
  }

  /** @param {OutlineHeading} heading @returns {RecordPiece} */
  const asPiece = ({ el, text }) => ({ kind: "heading", slot: "", text, source: el });

  // The headings in a section, and those of the region that it serves: its title, or all for a bar that has none.
  /** @param {Element} section @returns {RecordPiece[]} */
  function placeAround(section) {
    const region = nearest(section, `${DIALOGS}, main, [role=main], body`) ?? section;
    const served = inside(region).filter(({ rank }, n) => !inside(section).length || n === 0 || rank === 1);
    return [...new Set([...served, ...inside(section)])].map(asPiece);
  }

  return {
    isRepeated,
    kinOf,
    lineage,
    nameOf,
    nearest,
    neighboursOf,
    partsOf,
    placeAround,
    placeOf,
    placeOver,
    scopeOf,
    sectionAt,
  };
})();
