// The lasting part of a row's text: what is left without its clocks and counters.
dw.gist = (() => {
  const { matches } = dw.dom;
  // Unicode classes would take tens of milliseconds to compile in patterns of this size.
  const LETTER = "[a-zà-\\u1fff\\u3040-\\ud7ff]";
  const pattern = (...parts) => new RegExp(parts.map((part) => part.source).join("|"), "gi");
  const UNIT = /(?:ms|s|secs?|seconds?|secondes?|sekunden?|segundos?|m|mins?|minutes?|minuten?|minutos?|h|hrs?|hours?|heures?|stunden?|horas?|d|days?|jours?|tag(?:en)?|días?|w|weeks?|semaines?|wochen?|semanas?|mo|months?|mois|monat(?:en)?|mes(?:es)?|y|years?|ans?|jahr(?:en)?|años?)/.source;
  const SPAN = `(?:(?:about|over|almost|less than) )?(?:\\d+(?:[.,]\\d+)? ?|(?:an?|one|a few|une?|quelques|einer|einem|una) )${UNIT}(?!${LETTER})`;
  const RELATIVE = pattern(
    new RegExp(`(?:${SPAN},? ?)+ ?(?:ago|left|remaining)`),
    new RegExp(`\\b(?:in|il y a|dans|vor|hace) ${SPAN}`),
    /\b(?:just now|(?:moments?|seconds) ago|now|today|yesterday|l['’]instant|hier|aujourd['’]hui|gerade eben|heute|gestern|ahora|hoy|ayer)\b/,
  );
  const MONTH = /(?:jan(?:uary|v(?:ier)?)?|feb(?:ruary?)?|mar(?:ch|s)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:emb[er]{2})?)?|oct(?:ob[er]{2})?|nov(?:emb[er]{2})?|dec(?:ember)?)\b\.?/.source;
  const DATED = pattern(
    /\d{4}-\d\d-\d\d(?:T[\d:.+-]+Z?)?/, /\b\d{1,2}[/.]\d{1,2}[/.]\d{4}\b/, /\b\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m\b)?/,
    new RegExp(`\\b(?:(?:mon|tue|wed|thu|fri|sat|sun)${LETTER}*,? )?(?:\\d{1,2} ${MONTH}|\\b${MONTH} \\d{1,2}\\b)(?:,? \\d{4})?`), /\b1\d{12}\b/,
  );
  const NUMBER = /\d+(?:[.,]\d+)*/g;
  const NAMING = "(?:id|no|nr|n°|ref|number|order|invoice|ticket|issue|item|line|row|task|job|build|version|user|room|seat|port|commande|facture|bestellung|rechnung|pedido|factura)";
  const COUNTED = "(?:views?|likes?|comments?|votes?|visits?|visitors?|clicks?|hits?|replies|requests|downloads|messages?|items?|times|unread|new|left|online|points?|stars?|count(?:er)?|total|stock|qty|quantity|score|updated?|seen|ticks?|age|step|uptime|elapsed|latency|progress|vues?|ms|s|sec(?:ond)?s?|min(?:ute)?s?|h|[kmgt]i?b|%)";
  const NAMES_A_THING = new RegExp(`(?:[#№]|${LETTER}[-_/.]?|\\b${NAMING}\\W{0,3})$`, "i");
  const COUNT_BEFORE = new RegExp(`(?:[($€£×]|\\b${COUNTED}\\W{0,3})$`, "i");
  const COUNT_AFTER = new RegExp(`^ ?(?:${COUNTED}(?!${LETTER})|[€$])`, "i");
  const WORD_BEFORE = new RegExp(`${LETTER} $`, "i");
  const PLURAL_AFTER = /^ [a-zà-ÿ]{2,}s(?![a-zà-ɏ])/;
  const NAMING_LABEL = new RegExp(`^[#№]$|\\b${NAMING}$`, "i");
  const COUNTING_LABEL = new RegExp(`\\b(?=\\w{3})(?:${COUNTED}|time|timer|clock|badge)\\b`, "i");
  const STATUS = /^(?:active|inactive|on|off|online|offline|open|closed|new|done|ok|ready|idle|busy|running|stopped|paused|queued|pending|waiting|failed|error|success|completed?|saved|saving|draft|paid|unpaid|shipped|enabled|disabled|read|unread|actif|inactif|en cours|terminé)\W*$/i;
  const PASSING = "output, [role=status], [role=alert], [role=timer], [class*=status], [class*=badge], [class*=error]";

  const RENEWED = /updated|modified|changed|seen|last|next|synced|checked|refreshed|\btime|as of|à jour|modifié|derni[eè]r|aktualisiert|geändert|zuletzt|actualizad|últim/i;

  // Most texts have no trace of a time, and are spared the large patterns.
  const timeless = (text) => /ago|left|remaining|\b(?:in|il y a|dans|vor|hace) |now|day|instant|hier|hui|eben|heute|gestern|ahora|hoy|ayer/i.test(text)
    ? text.replace(RELATIVE, "~") : text;
  const mayBeDated = (text) => /\d[-/.:]\d|\d{13}|\d (?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\S* \d/i.test(text);
  const dateless = (text) => mayBeDated(text) ? timeless(text).replace(DATED, "~") : timeless(text);
  const singular = (text) => text.replace(/(~ [a-zà-ɏ]+?)s\b/g, "$1");
  const skeleton = (text) => singular(dateless(text).replace(NUMBER, "~"));

  // What the author calls a piece: the head of its column, else the element that holds it.
  function labelOf(source) {
    const cell = source?.closest("td");
    const head = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
    return head?.localName === "th" ? head.textContent.trim() : source ? `${source.localName} ${source.getAttribute("class") ?? ""}` : "";
  }

  // A number stays if it names the row: "Order 1042", not "17 views". With `loose`, only if the page says that it does.
  function core(pieces, loose = false) {
    let named = false;
    return pieces.map(({ text, source, afterEntry }, index) => singular(dateless(text).replace(NUMBER, (number, at, whole) => {
      const [before, after] = [whole.slice(Math.max(0, at - 20), at), whole.slice(at + number.length)];
      const label = number === whole ? labelOf(source) : "";
      if (!NAMES_A_THING.test(before) && !NAMING_LABEL.test(label)) {
        const minor = loose ? index > 0 : number.length < 3 && (index > 0 || at > 0) && !WORD_BEFORE.test(before);
        if (named || minor || COUNT_BEFORE.test(before) || COUNT_AFTER.test(after) || COUNTING_LABEL.test(label)) return "~";
        if (afterEntry && number === whole) return "~"; // A total that follows a quantity.
        if (index > 0 && PLURAL_AFTER.test(after)) return "~";
      }
      named = true;
      return number;
    })));
  }

  const dates = (text) => mayBeDated(text) ? text.match(DATED) : null;

  // A date with no time of day is no clock, unless the page says that it is renewed: it tells January's rent from February's.
  const days = (pieces) => pieces.flatMap(({ text, source }) => {
    const found = dates(text);
    return found && !/\d:\d\d|\d{13}/.test(text) && !RENEWED.test(`${text} ${labelOf(source)}`) ? found : [];
  });

  return {
    core, dates, days, skeleton, timeless,
    // A state that the row may leave while it stays the same row.
    isPassing: ({ text, source }) => STATUS.test(text) || Boolean(source && matches(source, PASSING) && !matches(source, dw.controls.ROWS)),
  };
})();
