// Gathers the evidence on controls. Whether two sets of evidence agree is decided in match.py.
/**
 * @typedef {{kind: string, handle: string, pieces: string[][], passing: string}} EvidencePart
 */
dw.evidence = (() => {
  const { element, fleeting, hold, matches, parentOf } = dw.dom;
  const { subjectOf } = dw.names;
  const { kinOf, lineage, nameOf, partsOf, placeAround, placeOf, placeOver, scopeOf, sectionAt } = dw.records;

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

  // Only to look controls up without their text. Nothing is decided by it.
  /** @param {string} text */
  function hash(text) {
    let sum = 0;
    for (let n = 0; n < text.length; n++) sum = Math.imul(sum ^ text.charCodeAt(n), 0x01000193);
    return sum;
  }

  /** @param {Element} el */
  const leadOf = (el) => hash(`${el.localName} ${dw.times.masked(dw.pieces.firstText(el)?.data ?? "", el, true)}`);
  /** @type {() => Map<number, Element[]>} */
  const families = fleeting(() => Map.groupBy(dw.marks.controls(), (/** @type {Element} */ el) => hash(kinOf(el))));
  /** @param {Element} el @param {RecordScope} scope */
  const fits = (el, scope) => el.isConnected && scope.every(([, depth, tag]) => lineage(el)[depth]?.localName === tag);
  /** @param {Element} el @param {RecordScope} scope */
  function recordOf(el, scope) {
    if (scope[0]?.[0] === "self") return document.documentElement;
    return scope.length ? lineage(el)[scope[0][1]] : sectionAt(lineage(el)[1] ?? el);
  }

  /** @type {(el: Element) => RecordKey[]} Its own, and those of all that it lies in. */
  const keysOver = fleeting((/** @type {Element} */ el) => [
    ...dw.keys.of(el),
    ...lineage(el).slice(1, 2).flatMap(keysOver),
  ]);
  /** @type {(form: Element) => RecordKey[]} What the form sends whichever of its rows is used. */
  const sentWith = fleeting((/** @type {Element} */ form) =>
    [form, ...form.querySelectorAll(":scope > [type=hidden]")].flatMap(dw.keys.of),
  );
  /** @type {(el: Element) => RecordKey[]} */
  const keysOf = fleeting((/** @type {Element} */ el) => {
    const subject = subjectOf(el);
    const elsewhere =
      subject.form instanceof Element && !lineage(el).includes(subject.form) ? sentWith(subject.form) : [];
    return [...(subject === el ? [] : dw.keys.of(subject)), ...keysOver(el), ...elsewhere];
  });

  /** @type {(family: string) => Map<Element, [number, number]>} Namesakes in one record go by their place in it. */
  const seats = fleeting((/** @type {string} */ family) => {
    const [kin, scope] = JSON.parse(family);
    const members = (families().get(kin) ?? []).filter((el) => fits(el, scope));
    const groups = Map.groupBy(members, (el) => `${hold(recordOf(el, scope))} ${keysOf(el)}`);
    return new Map([...groups.values()].flatMap((group) => group.map((el, n) => [el, [n, group.length]])));
  });

  // Whether the record has an id of its own. A link to its customer, or a key that the next row shares, is none.
  // The link of a row's title, or what a form sends, is only likely to be its own: it may be the account's.
  /** @param {Element} el @param {RecordPart} part @returns {"surely" | "likely" | ""} */
  function hasId(el, part) {
    const { sources, identified } = idsOf(part);
    return sources.has(el) ? "surely" : identified;
  }
  /** @type {(part: RecordPart) => {sources: Set<Element>, identified: "surely" | "likely" | ""}} */
  const idsOf = fleeting((/** @type {RecordPart} */ { kind, element: record, pieces }) => {
    const others = [record.previousElementSibling, record.nextElementSibling].filter((other) => other !== null);
    const shared = new Set(kind === "row" ? dw.pieces.read(others, () => false).map(({ text }) => text) : []);
    const isSure = (/** @type {RecordPiece} */ { slot, source }) => {
      if (source === record && slot !== "action") return true;
      return kind === "row" && (!matches(source, "a") || dw.records.isRepeated(source, record));
    };
    const isLikely = (/** @type {RecordPiece} */ { source }) =>
      source === record ||
      (kind === "row" ? source.contains(dw.pieces.firstText(record) ?? null) : matches(source, "[type=hidden]"));
    const place = kind === "row" ? placeOf(record) : -2;
    const keys = pieces.filter((piece) => piece.kind === "key" && !shared.has(piece.text));
    const ids = keys.filter(({ slot, text }) => dw.keys.isId([slot, text], place));
    const identified = ids.some(isSure) ? "surely" : ids.some(isLikely) ? "likely" : "";
    return { sources: new Set(ids.map(({ source }) => source)), identified };
  });

  /** @param {string} kind @param {RecordPiece[]} pieces @param {Element} [record] @returns {EvidencePart} */
  function written(kind, pieces, record) {
    const first = pieces.find((piece) => piece.kind === "text" || piece.kind === "heading");
    const times = [...(record?.querySelectorAll("time") ?? [])].map((time) => time.textContent);
    const rows = pieces.map((piece) => {
      const isTitle = piece.kind === "heading" || piece === first;
      const text = isTitle || piece.kind === "text" ? dw.times.masked(piece.text, piece.source, isTitle) : piece.text;
      if (text !== piece.text) times.push(piece.text);
      return [piece.kind, piece.slot, text];
    });
    return { kind, handle: record ? `${leadOf(record)}` : "", pieces: rows, passing: times.join() };
  }
  /** @type {(part: RecordPart) => EvidencePart} */
  const recordPart = fleeting((/** @type {RecordPart} */ part) => written(part.kind, part.pieces, part.element));
  /** @type {(section: Element) => EvidencePart} */
  const regionPart = fleeting((/** @type {Element} */ section) => written("region", placeAround(section), section));
  /** @type {(list: Element) => EvidencePart} */
  const settingPart = fleeting((/** @type {Element} */ list) => written("setting", dw.setting.of(list)));

  /** @param {Element} el @param {RecordScope} scope */
  function sight(el, scope) {
    const parts = partsOf(el, scope);
    const regions = parts.slice(-1).filter(({ kind }) => kind === "section");
    const isListed = !regions.length && scope.at(-1)?.[0] !== "self";
    const lists = isListed ? parts.slice(-1).map(({ element: row }) => parentOf(row)) : [];
    // Without a name, only the icon tells "edit" from "delete".
    const icon = nameOf(el) ? "" : dw.hints.iconOf(el);
    return {
      address: scope.at(-1)?.[0] === "self" ? address : route || address,
      role: dw.names.role(subjectOf(el)),
      name: nameOf(el),
      keys: icon ? [...keysOf(el), ["icon", icon]] : keysOf(el),
      parts: [
        ...parts.map(recordPart),
        written("place", [...placeOver(el, scope), ...dw.setting.openedFrom(el)]),
        ...lists.map(settingPart),
        ...regions.map((part) => regionPart(part.element)),
      ],
    };
  }

  // The sight of each control when it was last reported, and at the look.
  /** @type {Map<Element, {scope: RecordScope, seen: ReturnType<typeof sight>}>} */
  let latest = new Map();
  let looked = latest;

  // Parts are listed once, however many controls share them.
  /** @param {[Element, RecordScope][]} wanted */
  function report(wanted) {
    /** @type {Map<EvidencePart, number>} */
    const parts = new Map();
    const listed = (/** @type {EvidencePart} */ part) => parts.get(part) ?? parts.set(part, parts.size).size - 1;
    latest = new Map(wanted.map(([el, scope]) => [el, { scope, seen: sight(el, scope) }]));
    const controls = [...latest].map(([el, { scope, seen }]) => {
      const [kin, record] = [hash(kinOf(el)), recordOf(el, scope)];
      return {
        ...seen,
        parts: seen.parts.map(listed),
        key: hold(el),
        record: hold(record),
        query: [kin, scope, leadOf(record)],
        seat: seats(JSON.stringify([kin, scope])).get(el) ?? [0, 1],
        namesakes: families().get(kin)?.length ?? 1,
        identified: hasId(el, partsOf(el, scope)[0]),
        hovered: scope.length > 0 && matches(record, ":hover"),
      };
    });
    // The controls of a frame also act on the row or card that holds it, under the headings over it.
    const owners = dw.controls
      .roots()
      .flatMap((/** @type {Document} */ root) => [...root.querySelectorAll("iframe, frame")]);
    const frames = owners.map((/** @type {Element} */ owner) => {
      const rows = partsOf(owner, scopeOf(owner)).filter(({ kind }) => kind === "row");
      const place = written("place", placeOver(owner, [["row", 0, owner.localName]]));
      return [dw.dom.frameId(owner), [...rows.map(recordPart), place, settingPart(owner)].map(listed)];
    });
    return { controls, frames, address: route || address, parts: [...parts.keys()], entries: dw.entries.all() };
  }

  // The namesakes whose record begins as one of `leads` does; all of them, if `leads` is null.
  /** @param {number} kin @param {RecordScope} scope @param {Set<number> | null} leads @returns {[Element, RecordScope][]} */
  function namesakes(kin, scope, leads) {
    const members = (families().get(kin) ?? []).filter((el) => fits(el, scope));
    return members.filter((el) => !leads || leads.has(leadOf(recordOf(el, scope)))).map((el) => [el, scope]);
  }

  /** @param {unknown} seen @param {boolean} loose */
  const spelled = (seen, loose) =>
    JSON.stringify(seen, (name, value) => {
      if (name === "passing" && loose) return "";
      if (name !== "pieces" || !loose) return value;
      const first = value.findIndex((/** @type {string[]} */ [kind]) => kind !== "key");
      return value.map((/** @type {string[]} */ [kind, , text], /** @type {number} */ n) =>
        kind === "text" && n > first ? text.replace(/\d[\d.,]*/g, "0") : text,
      );
    });

  // Whether a control stands as it was last reported. With `loose`, its record may go on counting.
  /** @param {number} key @param {boolean} loose @returns {boolean} */
  function unchanged(key, loose) {
    const el = element(key);
    const { scope, seen } = latest.get(el) ?? {};
    return scope !== undefined && fits(el, scope) && spelled(sight(el, scope), loose) === spelled(seen, loose);
  }

  /** @param {Element} el @returns {RecordPart[]} */
  function rowsOf(el) {
    const known = latest.get(el)?.scope; // Finding the rows anew would read the name of every control in their list.
    const rows = known?.length && fits(el, known) ? known : scopeOf(el);
    const scope = rows.filter((/** @type {RecordScope[0]} */ [kind]) => kind !== "self");
    return partsOf(el, scope).filter((/** @type {RecordPart} */ { kind }) => kind === "row");
  }

  return {
    unchanged,
    // A resumed document goes by the address that it was opened at, which it may have replaced while it loaded.
    resume() {
      const opened = performance.getEntriesByType("navigation")[0];
      if (opened && navigation?.activation?.entry.key === navigation?.currentEntry?.key)
        address = addressOf(opened.name);
    },
    // A survey with the evidence on its marks and on their twins, in one go: the page cannot change between the two.
    /** @param {{unmarked: boolean}} options */
    survey(options) {
      const found = dw.marks.survey(options);
      found.entered = dw.entries.all();
      dw.entries.forget();
      // Numbers that last keep the address of their first look.
      if (!options.unmarked) [address, route] = [here(), ""];
      /** @type {[Element, RecordScope][]} */
      const marked = found.entries
        .filter((/** @type {{frame?: string}} */ entry) => !entry.frame)
        .map((/** @type {{key: number}} */ { key }) => [element(key), scopeOf(element(key))]);
      const groups = Map.groupBy(marked, ([el, scope]) => JSON.stringify([hash(kinOf(el)), scope]));
      const twins = [...groups].flatMap(([family, group]) => {
        const [kin, scope] = JSON.parse(family);
        return namesakes(kin, scope, new Set(group.map(([el]) => leadOf(recordOf(el, scope)))));
      });
      found.evidence = report([...twins, ...marked]);
      looked = latest;
      return found;
    },
    // The evidence on each control that could be the one sought, and on `keys`.
    /** @param {[kin: number, scope: RecordScope, lead: number | null]} query @param {number[]} keys */
    gather([kin, scope, lead], keys) {
      /** @type {[Element, RecordScope][]} */
      const given = keys
        .map(element)
        .filter((el) => el.isConnected)
        .map((el) => [el, fits(el, scope) ? scope : scopeOf(el)]);
      return report([...given, ...namesakes(kin, scope, lead === null ? null : new Set([lead]))]);
    },
    // The evidence on these elements, as a look would take it.
    /** @param {number[]} keys */
    of: (keys) => report(keys.map(element).map((/** @type {Element} */ el) => [el, scopeOf(el)])),
    // The usual case, without a search: the control still has its number, and nothing about it has changed.
    // A number that lasts has no place to keep, and is given as null.
    /** @param {number} key @param {number | null} number */
    undisturbed(key, number) {
      latest = looked;
      return (number === null ? !dw.controls.hasGrown() : dw.marks.isAt(key, number)) && unchanged(key, false);
    },
    // An action is about to begin on this element. Gives the handles of all that it lies in, and its rows.
    /** @param {number} key */
    approach(key) {
      const el = element(key);
      dw.entries.expect(el);
      // A field that is in no row itself may lie in that of the button beside it.
      const beside = dw.names.isField(el) ? dw.records.neighboursOf(el).flatMap(rowsOf) : [];
      const rows = [...rowsOf(el), ...beside.filter(({ pieces }) => pieces.some(({ source }) => source === el))];
      return { handles: lineage(el).map((node) => `${leadOf(node)}`), rows: rows.map(recordPart) };
    },
  };
})();
