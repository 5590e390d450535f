// From the tree of what is drawn to lines: one for what stands on one line.
/**
 * @typedef {object} Line
 * @property {Token[]} tokens Those of a table's row stand before its first cell.
 * @property {Sides} box
 * @property {number} [heading] Its level.
 * @property {string} [title] The heading's own text, without what stands beside it.
 * @property {boolean} [bullet] It opens an item of a list.
 * @property {number} [depth] How many items it lies in, without opening them.
 * @property {boolean} [alone] Nothing that stands beside it joins it.
 * @property {string} [note] Said by the reader, not by the page.
 * @property {TableRow} [row]
 *
 * @typedef {{lines: Line[], box: Sides}} Block
 */
dw.flow = (() => {
  const { hold } = dw.dom;
  const { isInline, isPart } = dw.drawn;
  const { areLevel, inReadingOrder, placeOf } = dw.order;
  const { union } = dw.sight;
  const { CHIP, EDGE, GAP } = dw.words;
  const LONGEST_CARD = 6; // Lines.
  const SHORT_BLOCK = 4; // Lines. What stands beside a longer block is another column of the page.
  const WIDE_GAP = 24;
  const NARROW_GAP = 2;

  /** @param {Sides} one @param {Sides} other @returns {Sides} */
  const around = (one, other) => union(one, other) ?? one;
  /** @param {Sides} one @param {Sides} other */
  const gapBetween = (one, other) => Math.max(other.left - one.right, one.left - other.right);
  /** @param {Line} line */
  const isSolid = (line) => line.alone || line.bullet;

  /** @param {Token | undefined} token @param {RegExp} where */
  const hasBlank = (token, where) => typeof token === "string" && where.test(token);

  /** @param {Line} first @param {Line} second @returns {Line} */
  function joined(first, second, gap = gapBetween(first.box, second.box)) {
    for (const token of [gap > WIDE_GAP ? GAP : EDGE, ...second.tokens]) first.tokens.push(token);
    if (!first.heading && second.heading) [first.heading, first.title] = [second.heading, second.title];
    first.box = around(first.box, second.box);
    return first;
  }

  // A tick box or an icon before a short block joins its first line. So does a button after it, unless it is level
  // with another line. Two blocks of several lines, such as cards, are read one after the other.
  /** @param {Block} last @param {Block} next */
  function absorbs(last, next) {
    const [shorter, longer] = [last.lines.length, next.lines.length].sort((one, other) => one - other);
    if (shorter > 1 || longer > SHORT_BLOCK || !areLevel(last.box, next.box)) return false;
    if (last.lines.some(isSolid) || next.lines.some(isSolid)) return false;
    const gap = gapBetween(last.box, next.box);
    if (longer > 1 && gap < -NARROW_GAP) return false;
    const isCentred = Math.abs(last.box.top + last.box.bottom - next.box.top - next.box.bottom) < WIDE_GAP / 2;
    const level = isCentred ? undefined : last.lines.find((line) => areLevel(line.box, next.box));
    joined(level ?? last.lines[0], next.lines[0], gap);
    last.lines.push(...next.lines.slice(1));
    last.box = around(last.box, next.box);
    return true;
  }

  /** The content of one block, as it is laid out. */
  class Flow {
    /** @type {Block[]} */
    blocks = [];
    /** @type {Token[]} */
    tokens = [];
    /** @type {Sides | null} */
    box = null;
    /** @type {Sides | null} */
    lastBox = null;

    /** A margin parts two words as a blank does. @param {Token[]} tokens @param {Sides | null} box */
    write(tokens, box) {
      const isApart = box && this.lastBox && gapBetween(this.lastBox, box) > NARROW_GAP;
      if (isApart && !hasBlank(this.tokens.at(-1), / $/) && !hasBlank(tokens[0], /^ /)) this.tokens.push(EDGE);
      for (const token of tokens) this.tokens.push(token);
      this.box = union(this.box, box);
      this.lastBox = box ?? this.lastBox;
    }

    endLine() {
      if (this.box) this.blocks.push({ lines: [{ tokens: this.tokens, box: this.box }], box: this.box });
      [this.tokens, this.box, this.lastBox] = [[], null, null];
    }

    /** @param {Part | Run} node */
    add(node) {
      if (!isPart(node)) return this.write([node.picture ? { picture: node.text } : dw.words.ofRun(node)], node.box);
      if (node.tag === "br") return this.endLine();
      if (isInline(node) && !isSpecial(node)) {
        const edge = isChip(node) ? [CHIP] : [];
        this.write(edge, null);
        node.children.forEach(this.add, this);
        return this.write(edge, null);
      }
      const lines = node.box ? linesOf(node) : [];
      const inLine = isInline(node) || node.display.startsWith("inline");
      if (!node.box || !lines.length) return inLine || !node.seen ? this.write([" "], null) : this.endLine();
      if (inLine && lines.length === 1 && !isSolid(lines[0]) && !lines[0].heading) {
        return this.write([EDGE, ...lines[0].tokens, EDGE], lines[0].box);
      }
      this.endLine();
      this.blocks.push({ lines, box: placeOf(node, node.box) });
    }

    /** @param {Element} el @returns {Line[]} */
    lines(el) {
      this.endLine();
      if (this.blocks.length < 2) return this.blocks[0]?.lines ?? [];
      /** @type {Block[]} */
      const merged = [];
      for (const block of inReadingOrder(this.blocks, el)) {
        if (!merged.length || !absorbs(merged[merged.length - 1], block)) merged.push(block);
      }
      return merged.flatMap(({ lines }) => lines);
    }
  }

  /** @param {Part} part */
  const levelOf = ({ el, tag }) =>
    /^h[1-6]$/.test(tag) || el.role === "heading" ? Number(/^[1-6]$/.exec(el.ariaLevel ?? tag[1]) ?? 2) : 0;
  /** @param {Part} part */
  const isSpecial = (part) =>
    part.control || part.hole !== null || levelOf(part) > 0 || dw.tables.isRow(part) || dw.tables.isTable(part);

  /** A text on a ground of its own, such as a tag. @param {Part} part */
  const isChip = ({ el, children }) =>
    el.hasAttribute("class") &&
    children.some((child) => !isPart(child) && child.box) &&
    dw.dom.styleOf(el).backgroundColor !== "rgba(0, 0, 0, 0)";

  /** @param {Part} part @returns {Line[]} */
  function contentOf(part) {
    const flow = new Flow();
    for (const child of part.children) flow.add(child);
    return flow.lines(part.el);
  }

  /** All on one line. @param {Line[]} lines @param {string} joint @returns {Token[]} */
  const flattened = (lines, joint = " ") =>
    lines.length === 1 && !lines[0].row
      ? lines[0].tokens
      : lines.flatMap(({ tokens, row }) => [
          ...tokens,
          ...(row?.cells.flatMap((cell) => flattened(cell.lines)) ?? []),
          joint,
        ]);

  /** @param {Element} el @returns {ControlPiece} */
  function pieceFor(el) {
    const facts = dw.names.describe(el);
    facts.cues = dw.cues.of(el, facts);
    // A name that is only a placeholder would read as what the field holds.
    const isBlank = "placeholder" in el && "value" in el && el.placeholder && !el.value;
    if (isBlank && !dw.names.statedName(el)) facts.cues = ["empty"];
    facts.context = dw.context.hintOf(el) || undefined;
    return { key: hold(el), text: "", facts, number: dw.marks.numberOf(el) };
  }

  // A control that holds several lines or other controls, such as a card, opens them and takes their first words.
  /** @param {Part} part @param {Line[]} lines @param {Sides} box @returns {Line[]} */
  function asControl({ el }, lines, box) {
    const piece = pieceFor(el);
    const { facts } = piece;
    const [first] = lines;
    const inner = first?.tokens.findIndex((token) => typeof token !== "string" && !("picture" in token)) ?? -1;
    if (!first || (lines.length === 1 && inner < 0 && !first.alone)) {
      // The name of a control says what its icons do.
      const drawn = first?.tokens.filter((token) => typeof token === "string" || !facts.name) ?? [];
      piece.text = dw.words.textOf(drawn);
      return [{ ...first, tokens: [piece], box: first?.box ?? box }];
    }
    const isEditor = dw.names.isEditor(el) || dw.editors.conduitOf(el) !== undefined;
    const words = first.tokens.filter((token) => typeof token === "string");
    if (isEditor) {
      if (facts.name === dw.dom.squeeze(facts.value)) facts.name = "";
      facts.value = undefined;
    } else if (lines.length === 1 && !first.row && dw.words.textOf(words) === facts.name) {
      // Its name is all its text, and what else it holds is a control.
      piece.text = facts.name;
      first.tokens = first.tokens.filter((token) => typeof token !== "string");
    } else if (!dw.names.statedName(dw.names.describedBy(el))) {
      piece.text = dw.words.textOf(first.tokens.splice(0, inner < 0 ? Infinity : inner));
      facts.name = piece.text;
    }
    if (first.alone && !first.row) return [{ tokens: [piece], box }, ...lines];
    first.tokens.unshift(piece);
    return lines;
  }

  /** A row of several lines gets a bullet, so that its bounds show. @param {Part} part @param {Line[]} lines */
  function markItem({ el, marker }, lines) {
    const [first] = lines;
    const isPlain = lines.length > 1 && !first.bullet && !first.heading && !first.alone;
    const isRow = () =>
      (lines.length <= LONGEST_CARD || dw.dom.matches(el, dw.outline.ROWS)) && dw.listings.isListed(el);
    if (!marker && !(isPlain && isRow())) return;
    if (marker && marker !== "-") first.tokens.unshift(`${marker} `);
    else first.bullet = true;
    for (const line of lines.slice(1)) line.depth = (line.depth ?? 0) + 1;
  }

  /** @param {Part} part @returns {Line[]} */
  function linesOf(part) {
    const { box, hole } = part;
    if (!box) return [];
    if (hole) return [{ tokens: [hole], box, alone: true }];
    let lines = (dw.tables.isRow(part) && dw.tables.rowOf(part)) || contentOf(part);
    if (dw.tables.isTable(part)) lines = dw.tables.aligned(lines);
    const heading = lines.length ? levelOf(part) : 0;
    if (heading) lines = [{ tokens: flattened(lines), box, heading, title: dw.words.textOf(flattened(lines)) }];
    if (part.control) lines = asControl(part, lines, box);
    else if (lines.length === 1 && isChip(part)) lines[0].tokens = [" ", CHIP, ...lines[0].tokens, CHIP, " "];
    if (lines.length) markItem(part, lines);
    return part.note ? [...lines, { tokens: [], box, note: part.note, alone: true }] : lines;
  }

  return { flattened, linesOf, pieceFor };
})();
