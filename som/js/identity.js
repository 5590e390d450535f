// What makes a control itself, as digests: no text of the page leaves with a fingerprint.
dw.identity = (() => {
  const { element, hold } = dw.dom;
  const { hint, isSecret, name, role, subjectOf } = dw.names;
  const { ancestor, census, headingOf, pieces, scopeOf, textOf } = dw.rows;

  const pattern = (...parts) => new RegExp(parts.map((part) => part.source).join("|"), "giu");
  const UNIT = /(?:ms|s|secs?|seconds?|secondes?|sekunden?|segundos?|m|mins?|minutes?|minuten?|minutos?|h|hrs?|hours?|heures?|stunden?|horas?|d|days?|jours?|tag(?:en)?|días?|w|weeks?|semaines?|wochen?|semanas?|mo|months?|mois|monat(?:en)?|mes(?:es)?|y|years?|ans?|jahr(?:en)?|años?)/u.source;
  const SPAN = `(?:(?:about|over|almost|less than) )?(?:\\d+(?:[.,]\\d+)? ?|(?:an?|one|a few|une?|quelques|einer|einem|una) )${UNIT}(?!\\p{L})`;
  const RELATIVE = pattern(
    new RegExp(`(?:${SPAN},? ?)+ ?(?:ago|left|remaining)`, "u"),
    new RegExp(`\\b(?:in|il y a|dans|vor|hace) ${SPAN}`, "u"),
    /\b(?:just now|(?:moments?|seconds) ago|now|today|yesterday|l['’]instant|hier|aujourd['’]hui|gerade eben|heute|gestern|ahora|hoy|ayer)\b/u,
  );
  const MONTH = /(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\p{L}*\.?/u.source;
  const DATED = pattern(
    /\d{4}-\d\d-\d\d(?:T[\d:.+-]+Z?)?/u, /\b\d{1,2}[/.]\d{1,2}[/.]\d{4}\b/u, /\b\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m\b)?/u,
    new RegExp(`\\b(?:(?:mon|tue|wed|thu|fri|sat|sun)\\p{L}*,? )?(?:\\d{1,2} ${MONTH}|${MONTH} \\d{1,2}\\b)(?:,? \\d{4})?`, "u"), /\b1\d{12}\b/u,
  );
  const NUMBER = /\d+(?:[.,]\d+)*/g;
  const NAMES_A_THING = /(?:[#№]|\p{L}[-_/.]?|\b(?:id|no|nr|n°|ref|number|order|invoice|ticket|issue|item|line|row|task|job|build|version|user|room|commande|facture|bestellung|rechnung|pedido|factura)\W{0,3})$/iu;
  const COUNTED = "(?:views?|likes?|comments?|votes?|visits?|visitors?|clicks?|hits?|replies|messages?|items?|times|unread|new|left|online|points?|stars?|count(?:er)?|total|stock|qty|quantity|score|updated?|seen|ticks?|age|step|vues?|ms|s|sec(?:ond)?s?|min(?:ute)?s?|h|%)";
  const COUNT_BEFORE = new RegExp(`(?:[($€£×]|\\b${COUNTED}\\W{0,3})$`, "iu");
  const COUNT_AFTER = new RegExp(`^ ?(?:${COUNTED}(?!\\p{L})|[€$])`, "iu");

  function digest(...parts) {
    const text = JSON.stringify(parts);
    let [a, b] = [0x811c9dc5, 0x2545f491];
    for (let i = 0; i < text.length; i++) {
      a = Math.imul(a ^ text.charCodeAt(i), 0x01000193);
      b = Math.imul((b << 5 | b >>> 27) ^ text.charCodeAt(i), 0x9e3779b1);
    }
    return [a, b].map((half) => (half >>> 0).toString(36)).join("-");
  }

  const timeless = (text) => text.replace(RELATIVE, "~");
  const skeleton = (text) => timeless(text).replace(DATED, "~").replace(NUMBER, "~").replace(/(~ \p{L}+?)s\b/gu, "$1");

  // The pieces without their clocks and counters. A number stays if it names the row: "Order 1042", not "17 views".
  function core(texts) {
    let named = false;
    return texts.map((text, index) => timeless(text).replace(DATED, "~").replace(NUMBER, (number, at, whole) => {
      const [before, after] = [whole.slice(Math.max(0, at - 20), at), whole.slice(at + number.length)];
      const small = number.length < 3 && (index > 0 || at > 0) && !/\p{L} $/u.test(before);
      const count = COUNT_BEFORE.test(before) || COUNT_AFTER.test(after) || small || named;
      if (count && !NAMES_A_THING.test(before)) return "~";
      named = true;
      return number;
    }).replace(/(~ \p{L}+?)s\b/gu, "$1"));
  }

  function attributes(el, row) {
    const telling = ({ name: key }) => /^(id|name|href|for|value|data-(?!dw-|state|v-).*)$/.test(key) && !(key === "value" && isSecret(el));
    return [subjectOf(el), row].flatMap((node) => [...node.attributes].filter(telling).map((a) => `${a.name}=${a.value}`)).join(" ");
  }

  const fieldValues = (el, row) => [...row.querySelectorAll("input:not([type=checkbox], [type=radio], [type=hidden]), textarea")]
    .filter((field) => field !== el && !isSecret(field)).slice(0, 10).map((field) => field.value);

  // What its author calls the element around a control that has no twins.
  function shellOf(el) {
    const words = `${el.localName} ${el.getAttribute("class")} ${el.getAttribute("role")}`;
    if (/row|item|entry/i.test(words) && el.getBoundingClientRect().height < 100) return "row";
    return /row|item|entry|card|tile|dialog|modal/i.test(words) ? "card" : "";
  }

  // Controls of one kin could be taken for one another.
  function kinships() {
    const names = new Map(dw.marks.controls().map((el) => [el, name(subjectOf(el))]));
    const digests = new Map();
    const kinOf = (el) => {
      if (!names.has(el)) names.set(el, name(subjectOf(el)));
      const traits = [el.localName, role(subjectOf(el)), subjectOf(el).getAttribute("type"), names.get(el) || `\n${hint(el)}`];
      const text = traits.join(" ");
      if (!digests.has(text)) digests.set(text, digest(...traits.slice(0, 3), skeleton(traits[3])));
      return digests.get(text);
    };
    const families = Map.groupBy(names.keys(), kinOf);
    const counts = new Map();
    const countsOf = (kin) => counts.get(kin) ?? counts.set(kin, census(families.get(kin) ?? [])).get(kin);
    return { names, kinOf, families, countsOf, headings: new Map() };
  }

  function facts(el, scope, kin, page) {
    const [mode, depth] = scope;
    const row = ancestor(el, depth) ?? el;
    const counts = page.countsOf(kin);
    const label = page.names.get(el);
    const own = pieces([el], () => false);
    const called = own.length > 1 && !dw.names.statedName(el) ? own : [label];
    const around = textOf(el, scope, counts);
    const context = mode === "lone" ? [] : around;
    // Several of a kin in one row, as in a grid of checkboxes, go by their place in it.
    const mates = counts.get(row) > 1 ? page.families.get(kin).filter((other) => page.names.get(other) === label && dw.dom.contains(row, other)) : [el];
    const place = location.origin + location.pathname + (/^#[/!]/.test(location.hash) ? location.hash.split("?")[0] : "");
    const exact = [...called, ...context].map(timeless).join("\n");
    const marks = attributes(el, row);
    const [ownCore, aroundCore] = [core(called), core(around)];
    let key = kin;
    const levels = [
      [place, ownCore, mode === "lone" ? [] : aroundCore, mates.indexOf(el), mates.length],
      exact.match(DATED),
      core([headingOf(row, page.headings)]),
      [fieldValues(el, row), marks.replace(NUMBER, "")],
      [exact, marks],
    ].map((level) => (key = digest(key, level)));
    const parts = row === el && mode === "row" ? ownCore : aroundCore;
    return {
      key: hold(el), kin, levels,
      parts: parts.map((part) => digest(part)),
      numbered: parts.findIndex((part) => /\d/.test(part)),
      title: digest(ownCore),
      shell: shellOf(row),
      text: [label, ...around].join(" · ").slice(0, 2000),
    };
  }

  const family = (kin, scope, page) => (page.families.get(kin) ?? []).map((el) => facts(el, scope, kin, page));

  return {
    // For a numbering: the kin and the scope of each mark.
    classify(keys) {
      const page = kinships();
      return keys.map(element).map((el) => ({ kin: page.kinOf(el), scope: scopeOf(el, page.countsOf(page.kinOf(el))) }));
    },
    // For each kin and scope: the facts of every such control in the document, in view or not.
    families(wanted) {
      const page = kinships();
      return wanted.map(([kin, scope]) => family(kin, scope, page));
    },
    // The facts of a marked element as it stands now; null once it has left the document.
    recheck(key, scope) {
      const [el, page] = [element(key), kinships()];
      return el.isConnected ? facts(el, scope, page.kinOf(el), page) : null;
    },
  };
})();
