// A document as text, or as a tree of roles and names. Child frames are left as holes for the driver to fill.
dw.reading = (() => {
  const { childrenOf, element, frameId, isRendered, squeeze, styleOf } = dw.dom;
  const { concealed, content, describe, isEditor, isField, role, statedName } = dw.names;
  const NAMED_BY_CONTENT = /^(button|link|heading|option|tab|menuitem\w*|checkbox|radio|switch|tooltip)$/;
  const LEAVES = /^(img|image|textbox|searchbox|spinbutton|slider|progressbar|meter|separator)$/;
  const EDGES = { "table-cell": "\t", inline: "", contents: "" };
  const isInline = (style) => /^(inline|contents|ruby)/.test(style.display);
  const rootOf = (key) => key === null ? document.documentElement : element(key);
  const isDrawn = (el, style) => isRendered(el, style) && !concealed.has(el);
  const captionOf = (el) => el.localName === "img" ? squeeze(el.alt) : el.localName === "input" && role(el) === "button" && el.type !== "file" && el.type !== "color" && statedName(el);

  function text(key, faded) {
    const parts = [""];
    let gap = "";
    let empty = false;
    const write = (piece) => {
      if (!piece.trim()) return void (gap ||= " ");
      parts[parts.length - 1] += (gap || (piece.startsWith(" ") ? " " : "")) + piece.trim();
      gap = piece.endsWith(" ") ? " " : "";
    };
    const walk = (el) => {
      const style = styleOf(el);
      if (!isDrawn(el, style) || (!faded && style.opacity === "0" && dw.dom.isFaded(el))) return;
      const caption = style.visibility === "visible" && captionOf(el);
      if (caption) return write(` ${caption} `);
      if (isField(el)) return;
      if (frameId(el)) return void (style.visibility === "visible" && parts.push({ frame: frameId(el) }, ""));
      const edge = el.localName === "br" ? "\n" : EDGES[style.display] ?? (isInline(style) ? " " : "\n");
      // A block that opens a cell does not break its row.
      const separate = () => (gap = gap === "\t" && !style.display.startsWith("table-row") ? gap : ["\n", "\t", " ", ""].find((kind) => kind === gap || kind === edge));
      // An empty cell keeps its column.
      if (edge === "\t" && el.previousElementSibling && empty) [parts[parts.length - 1], gap] = [parts.at(-1) + gap, ""];
      separate();
      const written = parts.at(-1).length;
      for (const node of childrenOf(el)) {
        if (node.nodeType === Node.ELEMENT_NODE) walk(node);
        if (node.nodeType !== Node.TEXT_NODE || style.visibility !== "visible") continue;
        if (style.whiteSpaceCollapse === "collapse") write(node.data.replace(/[ \t\r\n]+/g, " "));
        else [parts[parts.length - 1], gap] = [parts.at(-1) + gap + node.data, ""];
      }
      // The blocks inside a cell do not end its row.
      if (edge === "\t") empty = parts.at(-1).length === written;
      if (edge === "\t" && !empty) gap = "";
      separate();
    };
    if (rootOf(key)) walk(rootOf(key));
    return parts;
  }

  // Rows of [depth, facts]. Runs of text are joined, and elements without a role give way to their content.
  function tree(key, numbered) {
    const rows = [];
    let run = null;
    const walk = (el, depth, mute) => {
      const style = styleOf(el);
      if (!isRendered(el, style) || el.inert === true) return;
      const shown = style.visibility === "visible";
      const id = numbered ? dw.marks.numberOf(el) : undefined;
      // What is hidden from assistive technology stays out, unless it has a number.
      if (el.getAttribute("aria-hidden") === "true") mute = "all";
      if (frameId(el)) return void (shown && ((run = null), rows.push([depth, { role: "iframe", name: statedName(el) || el.title, frame: frameId(el) }])));
      const kind = role(el);
      const told = id !== undefined || (shown && mute !== "all" && kind !== "generic" && !(kind === "img" && el.getAttribute("alt") === ""));
      const start = rows.length;
      if (told) {
        const named = id !== undefined || isField(el) || LEAVES.test(kind) || NAMED_BY_CONTENT.test(kind);
        const facts = named ? describe(el) : { role: kind, name: statedName(el) || squeeze(el.getAttribute("title")) };
        rows.push([depth, { ...facts, id, level: kind === "heading" ? Number(el.ariaLevel ?? el.localName[1]) || undefined : undefined }]);
        if (isField(el) || isEditor(el) || concealed.has(el)) return void (run = null);
        if (facts.name && facts.name.length <= 80 && named && facts.name === content(el)) mute ||= "text";
      } else if (isField(el)) {
        return;
      }
      const breaks = told || !isInline(style) || el.localName === "br";
      if (breaks) run = null;
      for (const node of childrenOf(el)) {
        if (node.nodeType === Node.ELEMENT_NODE) walk(node, depth + told, mute);
        if (node.nodeType !== Node.TEXT_NODE || !shown || mute || (!run && !/\S/.test(node.data))) continue;
        if (!run) rows.push([depth + told, (run = { role: "text", name: "" })]);
        run.name += node.data;
      }
      if (breaks) run = null;
      // A lone text goes on its parent's line.
      if (told && rows.length === start + 2 && rows.at(-1)[1].role === "text") rows[start][1].text = squeeze(rows.pop()[1].name);
    };
    if (rootOf(key)) walk(rootOf(key), 0, "");
    for (const [, facts] of rows) if (facts.role === "text") facts.name = squeeze(facts.name);
    return rows;
  }

  return { text, tree };
})();
