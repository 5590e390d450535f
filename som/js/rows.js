// What tells twins apart: the row or card around a control, as pieces of text.
dw.rows = (() => {
  const { childrenOf, contains, element, hasText, isRendered, parentOf, squeeze, styleOf } = dw.dom;
  const { concealed, hint, isEditor, isField, name } = dw.names;
  const { ROWS } = dw.controls;
  const MAX_PIECES = 40;
  const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading], legend, caption";
  const BUTTONS = "button, [role=button]";

  const isTop = (el) => !el || el.matches("body, html, main");
  const isText = (node) => node?.nodeType === Node.TEXT_NODE && /\S/.test(node.data);

  // The visible text of `nodes`, in one piece for each cell, block or free-standing span.
  function pieces(nodes, skip) {
    const found = [];
    let piece = "";
    const flush = () => {
      if (/[\p{L}\p{N}]/u.test(piece)) found.push(squeeze(piece).slice(0, 2000));
      piece = "";
    };
    const add = (node) => {
      if (found.length >= MAX_PIECES) return;
      if (node.nodeType === Node.TEXT_NODE) piece += node.data;
      if (node.nodeType !== Node.ELEMENT_NODE) return;
      const style = styleOf(node);
      if (!isRendered(node, style) || style.visibility !== "visible") return;
      if (skip(node) || isField(node) || isEditor(node) || concealed.has(node)) return flush();
      const inSentence = style.display === "inline" && node.localName !== "br" && /\p{L}\W?\s*$/u.test(isText(node.previousSibling) ? piece : "");
      if (!inSentence) flush();
      piece += node.localName === "img" ? ` ${node.alt} ` : "";
      childrenOf(node).forEach(add);
      if (!(style.display === "inline" && isText(node.nextSibling))) flush();
    };
    nodes.forEach(add);
    flush();
    return found;
  }

  // Other buttons come and go with the pointer, so their text counts only where there is no other.
  function textAround(el, nodes) {
    const plain = pieces(nodes, (node) => node === el || (node.matches(BUTTONS) && !contains(node, el)));
    return plain.length ? plain : pieces(nodes, (node) => node === el);
  }

  // How many of `twins` each ancestor holds.
  function census(twins) {
    const counts = new Map();
    for (const twin of twins) for (let node = twin; node; node = parentOf(node)) counts.set(node, (counts.get(node) ?? 0) + 1);
    return counts;
  }

  function ancestor(el, depth) {
    while (el && depth-- > 0) el = parentOf(el);
    return el;
  }

  // Where a control's context lies. "row": in the ancestor at that depth. "line": beside it, among its twins.
  // "lone": it has no twins and no row, and that ancestor is merely the nearest with any text.
  function scopeOf(el, counts) {
    const total = counts.get(document.documentElement);
    if (el.matches(ROWS)) return ["row", 0];
    let [own, first] = [0, 0];
    for (let [node, depth] = [parentOf(el), 1]; !isTop(node); [node, depth] = [parentOf(node), depth + 1]) {
      const crowded = counts.get(node) > 1;
      if (crowded && first) break;
      const texty = first || hasText(node, (child) => child !== el && !child.matches(BUTTONS));
      if (texty && node.matches(ROWS) && !node.querySelector("h1")) return ["row", depth];
      if (crowded && texty) break;
      if (!crowded) own = depth;
      if (texty) first ||= depth;
    }
    if (total === 1) return ["lone", first];
    return first || textAround(el, [ancestor(el, own)]).length ? ["row", own] : ["line", own];
  }

  // With no element around each twin, its row is its line. Failing that, both its neighbours must vouch for it.
  function lineOf(el, unit, counts) {
    const side = (step) => {
      const nodes = [];
      for (let node = unit[step]; node && !counts.has(node) && nodes.length < 12; node = node[step]) nodes.push(node);
      return nodes;
    };
    const beside = [...side("previousSibling").reverse(), ...side("nextSibling")];
    const { top, bottom } = el.getBoundingClientRect();
    const level = beside.filter((node) => dw.reach.rectsOf(node).some((r) => r.top < bottom - 2 && r.bottom > top + 2));
    const text = textAround(el, level);
    return text.length ? text : textAround(el, beside);
  }

  function textOf(el, [mode, depth], counts) {
    const unit = ancestor(el, depth);
    if (!unit || (unit === el && mode !== "line")) return [];
    return mode === "line" ? lineOf(el, unit, counts) : textAround(el, [unit]);
  }

  // The heading under which an element stands. `memo` keeps a long list from being walked once for each row.
  function headingOf(el, memo = new Map()) {
    const trail = [];
    let heading = "";
    for (let node = el; node && !heading; ) {
      if (memo.has(node)) {
        heading = memo.get(node);
        break;
      }
      trail.push(node);
      const previous = node.previousElementSibling;
      node = previous ?? parentOf(node);
      const titled = previous ? (previous.matches(HEADINGS) ? previous : previous.matches("header") && previous.querySelector(HEADINGS)) : null;
      heading = titled ? dw.names.content(titled) : previous || !node ? "" : squeeze(node.getAttribute("aria-label"));
    }
    for (const node of trail) memo.set(node, heading);
    return heading;
  }

  // The `contexte` of the marks that need one.
  function contexts(keys) {
    const all = keys.map(element);
    const labels = new Map(all.map((el) => [el, name(dw.names.subjectOf(el))]));
    const groups = Map.groupBy(all, (el) => labels.get(el) || `\n${el.localName} ${hint(el)}`);
    const result = new Map();
    const headings = new Map();
    for (const [label, twins] of groups) {
      const counts = census(twins);
      const rows = twins.map((el) => {
        const scope = scopeOf(el, counts);
        const text = textOf(el, scope, counts);
        return (scope[0] === "lone" && text.length > 4 ? textOf(el, ["line", 0], counts).slice(0, 1) : text).join(" ");
      });
      const tally = Map.groupBy(rows, (row) => row);
      twins.forEach((el, index) => {
        const heading = tally.get(rows[index]).length > 1 ? headingOf(el, headings) : "";
        const parts = [label.startsWith("\n") ? hint(el) : "", rows[index].startsWith(heading) ? "" : heading, rows[index]];
        result.set(el, parts.filter(Boolean).join(" · "));
      });
    }
    return all.map((el) => result.get(el));
  }

  return { HEADINGS, ancestor, census, contexts, headingOf, pieces, scopeOf, textOf };
})();
