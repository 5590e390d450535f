// What makes a control itself, as digests: no text of the page leaves with a fingerprint.
dw.identity = (() => {
  const { contains, element, hold, isWordy, matches, parentOf } = dw.dom;
  const { core, dates, days, isPassing, skeleton, timeless } = dw.gist;
  const { hint, isEditor, isField, isSecret, plainName, statedName, subjectOf } = dw.names;
  const { BUTTONS, ancestor, census, headingOf, pieces, scopeOf, textOf } = dw.rows;
  const RECORD_KEY = /^data-(?!dw-|test|v-)(?:.+-)?(?:id|key|pk|uu?id)$/;
  const TYPED = /text|search|email|url|tel|number|date/;
  const ROW_HEIGHT = 100;
  const FEW_TWINS = 100;

  function digest(...parts) {
    const text = parts.join("\u0001");
    let a = 0x811c9dc5;
    let b = 0x2545f491;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      a = Math.imul(a ^ code, 0x01000193);
      b = Math.imul((b << 5 | b >>> 27) ^ code, 0x9e3779b1);
    }
    return `${(a >>> 0).toString(36)}-${(b >>> 0).toString(36)}`;
  }

  function attributes(nodes, test) {
    return nodes.flatMap((node) => node.getAttributeNames().filter((key) => test(key, node)).map((key) => `${key}=${node.getAttribute(key)}`)).join(" ");
  }

  const isTelling = (key, node) => /^(id|name|href|for|value|data-(?!dw-|state|v-).*)$/.test(key) && !(key === "value" && isSecret(node));

  // The key under which the application files the row.
  const recordOf = (el, row) => attributes([subjectOf(el), row], (key) => RECORD_KEY.test(key));

  // A key that may be no more than the row's position vouches for nothing.
  function isKeyed(el, row) {
    const record = recordOf(el, row);
    const place = [...row.parentNode.querySelectorAll(":scope > *")].indexOf(row);
    return record !== "" && !record.match(/\b\d+\b/g)?.some((number) => Math.abs(number - place) <= 1);
  }

  // What is typed into a row after it was numbered does not make it another row.
  let typing = new WeakMap();
  const untyped = (field) => typing.has(field) && typing.get(field).after === field.value ? typing.get(field).before : field.value;
  for (const type of ["focusin", "beforeinput", "input"]) {
    addEventListener(type, (event) => {
      const [field] = event.composedPath();
      const before = type === "input" ? typing.get(field)?.before : untyped(field);
      if (before !== undefined) typing.set(field, { before, after: field.value });
    }, true);
  }

  // A row that has been clicked or typed in has a reason of its own to change.
  let touched = new WeakSet();
  for (const type of ["pointerdown", "input"]) addEventListener(type, (event) => event.composedPath().forEach((node) => touched.add(node)), true);

  const fieldValues = (row, types) => (isField(row) ? [row] : [...row.querySelectorAll("input, textarea, select")].slice(0, 10))
    .filter((field) => types.test(field.type)).map((field) => field.value && isSecret(field) ? "" : untyped(field)).join("\n");

  // Without the query, which is often signed afresh for each page.
  const pictures = (row) => [...row.querySelectorAll("img[src]:not([src^='blob:'])")].slice(0, 3).map((img) => img.src.split("?")[0].slice(-200)).join();

  // What a control without twins acts on, as in a queue that shows one request at a time: its heading, and its form's address.
  function matterOf(el, headings) {
    if (el.closest("nav, header, footer, aside, [role=navigation], [role=banner]")) return [];
    const heading = headingOf(el, headings, (text) => core([{ text: "" }, { text }], !/\d{3}/.test(text))[1].replace(/ ?\(~\+?\) ?/g, ""));
    const form = subjectOf(el).form;
    const action = form instanceof Element && Element.prototype.getAttribute.call(form, "action");
    // A long word in an address may be a token that each page is given afresh.
    return [heading, action && action.split(/[?;#]/)[0].replace(/[\w-]*[a-z]\d[\w-]*|[\w-]{16,}/gi, "")].filter(Boolean);
  }

  // A record may take two rows, with its name in the upper one.
  function lineAbove(row, counts) {
    const above = row.previousElementSibling;
    return above?.localName === "tr" && !counts.has(above) ? core(pieces([above], () => false)).slice(0, 1) : [];
  }

  // A bar that is repeated above and below the content is no list: each copy has its side.
  const landmarks = dw.dom.fleeting(() => ["main, [role=main]", "h1", "table"]
    .map((selector) => document.querySelectorAll(selector)).map((found) => found.length === 1 ? found[0] : null));
  const sideOf = (el) => el.getRootNode() === document ? landmarks().map((mark) => mark?.compareDocumentPosition(el)).join() : "";

  // What its author calls the element around a control that has no twins.
  function shellOf(el) {
    const words = `${el.localName} ${el.getAttribute("class")} ${el.getAttribute("role")}`;
    if (/row|item|entry/i.test(words) && el.getBoundingClientRect().height < ROW_HEIGHT) return "row";
    return /row|item|entry|card|tile|dialog|modal/i.test(words) ? "card" : "";
  }

  // Whether it is one of a series, in which another name means another control.
  function isListed(el, mode) {
    const subject = subjectOf(el);
    if (isEditor(el) || (isField(subject) && !/checkbox|radio|button|submit/.test(subject.type))) return false;
    if (mode !== "lone") return true;
    if (/^\D+$/.test(subject.getAttribute("id") ?? "")) return false;
    const alike = (a, b) => b?.localName === a.localName && (b.classList[0] === a.classList[0] || a.classList.length + b.classList.length === 1);
    return [el, parentOf(el), parentOf(parentOf(el))].some((node) => node && [node.previousElementSibling, node.nextElementSibling]
      .some((other) => alike(node, other) && (node === el || other.querySelector(CSS.escape(el.localName)))));
  }

  // Controls of one kin could be taken for one another.
  function kinships(controls = dw.marks.controls()) {
    const [names, kins, counts] = [new Map(), new Map(), new Map()];
    const kinOf = (el) => {
      const subject = subjectOf(el);
      if (!names.has(el)) names.set(el, plainName(subject));
      const called = names.get(el) || `\n${hint(el)}`;
      const traits = `${el.localName} ${subject.getAttribute("role")} ${subject.getAttribute("type")}`;
      // Digits never tell kins apart, so names that differ only in them share one entry.
      const text = `${traits} ${called.replace(/\d/g, "0")}`;
      if (!kins.has(text)) kins.set(text, digest(traits, skeleton(called)));
      return kins.get(text);
    };
    const families = Map.groupBy(controls, kinOf);
    const countsOf = (kin) => counts.get(kin) ?? counts.set(kin, census(families.get(kin) ?? [])).get(kin);
    return { names, kinOf, families, countsOf, headings: new Map(), matters: new Map() };
  }

  function facts(el, scope, kin, page) {
    const [mode, depth] = scope;
    const row = ancestor(el, depth) ?? el;
    const counts = page.countsOf(kin);
    const label = page.names.get(el);
    const own = el.firstElementChild && !statedName(el) ? pieces([el], () => false) : [];
    const called = own.length > 1 ? own : [{ text: label }];
    // The neighbours of a control without twins, in a menu or a toolbar, say nothing of it.
    const around = mode === "lone" ? pieces([row], (node) => node.localName === el.localName || matches(node, BUTTONS)) : textOf(el, scope, counts);
    // A link that heads its row is the row's first piece, and may hold its number.
    const heads = el.localName === "a" && around[0]?.source && el.compareDocumentPosition(around[0].source) & Node.DOCUMENT_POSITION_FOLLOWING;
    const gistOf = (texts, loose) => heads ? core([...called, ...texts], loose).slice(called.length) : core(texts, loose);
    const context = mode === "lone" ? [] : around;
    // Several of a kin in one row, as in a grid of checkboxes, go by their place in it.
    const mates = counts.get(row) > 1 && mode !== "lone"
      ? page.families.get(kin).filter((other) => page.names.get(other) === label && contains(row, other)) : [el];
    const route = /^#[/!]/.test(location.hash) ? location.hash.split("?")[0] : "";
    const seat = `${location.hostname}${location.pathname}${route} ${mates.indexOf(el)}/${mates.length}`;
    const raw = [...called, ...context].map(({ text }) => text).join("\n");
    const exact = timeless(raw);
    const [marks, record, values] = [attributes([subjectOf(el), row], isTelling), recordOf(el, row), fieldValues(row, TYPED)];
    const looks = fieldValues(row, /select/) + pictures(row);
    const [ownCore, aroundCore] = [core(called), gistOf(around)];
    let key = kin;
    const levels = [
      [seat, ...ownCore, "", ...(mode === "lone" ? [] : aroundCore)],
      dates(exact) ?? [],
      [headingOf(row, page.headings, (text) => core([{ text }])[0])],
      [values, marks.replace(/\d+/g, ""), window === top ? "" : location.search, sideOf(el), el.role === "radio" ? el.ariaPosInSet : ""],
      [exact, marks, looks],
    ].map((level) => (key = digest(key, ...level)));
    const [sources, gists] = row === el && mode === "row" ? [called, ownCore] : [around, aroundCore];
    const parts = gists.filter((gist, index) => isWordy(gist) && (/\d/.test(gist) || !isPassing(sources[index])));
    const shell = mode === "lone" ? shellOf(row) : "";
    const matter = mode !== "lone" ? [...days(around), ...parts.length ? [] : lineAbove(row, counts)] : shell === "row" ? [] : matterOf(el, page.matters);
    return {
      key: hold(el), kin, levels, shell,
      loose: digest(kin, seat, ...core(called, true), "", ...gistOf(context, true)),
      parts: parts.map((part) => digest(part)),
      matter: matter.map((part) => digest(part)),
      numbered: parts.findIndex((part) => /\d/.test(part)),
      title: digest(...ownCore),
      raw: digest(raw),
      state: digest(raw, values, looks),
      record: record && digest(record),
      low: mode === "line" || row.localName === "tr" || row.getBoundingClientRect().height < ROW_HEIGHT,
      text: [label, ...around.map(({ text }) => text)].join(" · ").slice(0, 2000),
    };
  }

  // In a long list, only a row that holds the rarest lasting word of a numbered row can be its twin.
  function rivalsOf(numbered, scope, kin, page) {
    const family = page.families.get(kin);
    if (family.length - numbered.length < FEW_TWINS || scope[0] !== "row") return family;
    const contentOf = (el) => `${page.names.get(el)} ${ancestor(el, scope[1])?.textContent}`;
    const wordLists = numbered.map((el) => {
      const [own, around] = [{ text: page.names.get(el) }, textOf(el, scope, page.countsOf(kin))];
      const gists = el.localName === "a" ? core([own, ...around], true) : [...core([own], true), ...core(around, true)];
      const content = contentOf(el);
      return [...new Set(gists.join(" ").match(/[\w\u00c0-\ud7ff]+/g))].filter((word) => content.includes(word));
    });
    if (wordLists.some((words) => !words.length)) return family;
    const uses = Map.groupBy(wordLists.flat(), (word) => word);
    const rarest = (words) => words.sort((a, b) => uses.get(a).length - uses.get(b).length || b.length - a.length)[0];
    const sieve = new RegExp(wordLists.map(rarest).join("|"));
    return family.filter((el) => sieve.test(contentOf(el)));
  }

  // The controls inside `node`. They come in the order of the page, so they lie side by side with `el`.
  function controlsIn(node, el) {
    const all = dw.marks.controls();
    let from = all.indexOf(el);
    let to = from + 1;
    if (from < 0) return [el];
    while (from > 0 && contains(node, all[from - 1])) from--;
    while (to < all.length && contains(node, all[to])) to++;
    return all.slice(from, to);
  }

  // The facts of a marked element as it stands now; null once it has left the document.
  function recheck(key, scope) {
    const el = element(key);
    if (!el.isConnected) return null;
    const [mode, depth] = scope;
    const page = kinships(mode === "lone" ? [el] : controlsIn(ancestor(el, depth + (mode === "line")), el));
    const row = ancestor(el, depth) ?? el;
    return { ...facts(el, scope, page.kinOf(el), page), listed: isListed(el, mode), touched: touched.has(row), keyed: isKeyed(el, row) };
  }

  return {
    // A survey with the families of its marks, in one go: the page cannot change between the two.
    survey(options) {
      const found = dw.marks.survey(options);
      [typing, touched] = [new WeakMap(), new WeakSet()];
      const page = kinships();
      const groups = Map.groupBy(found.entries.filter((entry) => !entry.frame).map((entry) => element(entry.key)), (el) => {
        const kin = page.kinOf(el);
        return JSON.stringify([kin, scopeOf(el, page.countsOf(kin))]);
      });
      found.families = [...groups].map(([family, numbered]) => {
        const [kin, scope] = JSON.parse(family);
        const members = rivalsOf(numbered, scope, kin, page).map((el) => ({ ...facts(el, scope, kin, page), text: undefined }));
        return { kin, scope, members, keys: numbered.map(hold) };
      });
      return found;
    },
    // For each kin and scope: the facts of every such control in the document, in view or not.
    families(wanted) {
      const page = kinships();
      return wanted.map(([kin, scope]) => (page.families.get(kin) ?? []).filter((el) => el.isConnected).map((el) => facts(el, scope, kin, page)));
    },
    recheck,
    confirm: (key, scope, number) => dw.marks.isAt(key, number) ? recheck(key, scope) : null,
  };
})();
