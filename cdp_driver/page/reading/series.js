// The rows of one list as data: those that are drawn now, then those that a scroll brings.
/**
 * @typedef {object} SeriesRow
 * @property {[column: number, pieces: Piece[]][]} cells A card has no columns: its texts are counted from 0.
 * @property {string} text
 * @property {number} top In the content of what scrolls the list.
 * @property {number} bottom
 * @property {number} index The place that the markup gives it in the whole list, or 0.
 *
 * @typedef {object} SeriesAddress How to find the same list on its next page, where it may have a single row.
 * @property {string} holder A selector.
 * @property {number} place Among the shown elements that fit it.
 * @property {string} row A selector; empty for a table.
 */
dw.series = (() => {
  const { closest, element, hold, isShown, matches, parentOf } = dw.dom;
  const { piecesOf } = dw.words;
  const TABLES = "table, [role=table], [role=grid], [role=treegrid]";
  const MOST_FRAMES = 30; // A list that never stops changing is read as it then stands.

  /** @param {Element} el @param {string[]} classes */
  const selectorOf = (el, classes = [...el.classList].slice(0, 1)) =>
    [el.localName, ...classes].map(CSS.escape).join(".");
  /** @param {string} selector @returns {Element[]} */
  const shownWith = (selector) =>
    dw.controls.roots().flatMap((/** @type {Document} */ root) => [...root.querySelectorAll(selector)].filter(isShown));

  // A search that finds nothing leaves its table with only its heads. That is the answer, and no menu beside it.
  const emptyTable = () =>
    shownWith(TABLES).find(
      (table) =>
        table.querySelectorAll("th, [role=columnheader]").length > 1 && !table.querySelector("td, [role$=cell]"),
    );

  /** The list around an element, else the main one. @param {number | null} key @returns {{address: SeriesAddress, size: number} | null} */
  function find(key) {
    /** @type {Element[]} */
    const rows = key === null ? dw.listings.mainList() : dw.listings.listAround(element(key));
    const inTable = rows.length > 0 && matches(rows[0], "tr, [role=row]");
    const table = inTable
      ? closest(rows[0], (/** @type {Element} */ el) => matches(el, TABLES))
      : key === null && emptyTable();
    if (!table && !rows.length) return null;
    /** @type {Element} */
    const list = table || rows[0].parentElement || parentOf(rows[0]);
    const shared = [...(rows[0]?.classList ?? [])].filter((name) => rows.every((row) => row.classList.contains(name)));
    const outer = list.parentElement;
    const holder = `${outer ? `${selectorOf(outer)} > ` : ""}${selectorOf(list)}`;
    const address = {
      holder,
      place: shownWith(holder).indexOf(list),
      row: table ? "" : selectorOf(rows[0], shared.slice(0, 1)),
    };
    if (address.place < 0) return null;
    return { address, size: rows.reduce((sum, row) => sum + row.textContent.length, 0) };
  }

  /** @param {Element} list */
  async function untilStill(list) {
    for (let [frames, before] = [0, ""]; frames < MOST_FRAMES; frames++) {
      await dw.activity.nextFrame();
      const now = `${list.textContent} `;
      if (now === before) return;
      before = now;
    }
  }

  /** @param {Node[]} only @param {(el: Element) => boolean} isControl @returns {Line[]} */
  function linesOf(only, isControl) {
    const { top } = dw.drawn.read({ only }, isControl);
    return top ? dw.tables.aligned(dw.flow.linesOf(top)) : [];
  }

  /** @param {Piece[]} pieces */
  const textOf = (pieces) =>
    pieces.map((piece) => (typeof piece === "string" ? piece : "text" in piece ? piece.text : "")).join(" ");
  // Only fields are told from text: their values are data.
  /** @param {Element} el */
  const isField = (el) => dw.names.isField(el) || /^(checkbox|switch|radio)$/.test(el.role ?? "");

  // A table whose head stays in place is often two tables: that of the head comes just before.
  /** @param {Element} list @returns {TableRow[]} */
  function separateHead(list) {
    const tables = shownWith("table");
    const before = tables[tables.indexOf(list) - 1];
    const rows = before ? linesOf([before], isField).flatMap(({ row }) => row ?? []) : [];
    return rows.every(({ header }) => header) ? rows : [];
  }

  /** Each cell's columns, counted as they are on any page of the list. @param {TableRow[]} rows @returns {(cell: Cell) => number[]} */
  function columnsIn(rows) {
    const starts = [...new Set(rows.flatMap(({ cells }) => cells.map(({ start }) => start)))].sort((a, b) => a - b);
    const numbers = starts.map((_, place) => place + 1);
    const stated = new Map(rows.flatMap(({ cells }) => cells.map(({ el, start }) => [start, Number(el.ariaColIndex)])));
    if ([...stated.values()].every(Boolean))
      numbers.splice(0, Infinity, ...starts.map((start) => stated.get(start) ?? 0));
    return ({ start, end }) =>
      numbers.filter((_, place) => starts[place] === start || (starts[place] > start && starts[place] < end - 0.5));
  }

  /** One list, while it is read. */
  class Collector {
    /** @type {Map<number, string[]>} The texts of each column's heads, from the top. */
    heads = new Map();
    /** @type {SeriesRow[]} What the last peek found. */
    drawn = [];
    /** @type {SeriesRow | undefined} The last row that was taken. */
    last;
    /** @type {Set<number>} */
    taken = new Set();

    /** @param {SeriesAddress} address @param {Element} list */
    constructor(address, list) {
      this.address = address;
      this.list = list;
      const row = (address.row ? this.cards() : [...list.querySelectorAll("tr, [role=row]")]).at(-1) ?? list;
      this.scroller = dw.partial.scrollerOf(parentOf(row)) ?? document.scrollingElement ?? document.documentElement;
      // Only a grid that counts its columns can draw them in part.
      const cell = list.hasAttribute("aria-colcount") ? [...list.querySelectorAll("[aria-colindex]")].reverse() : [];
      this.sideways =
        cell
          .values()
          .map((one) => dw.partial.scrollerOf(parentOf(one), "X"))
          .find(Boolean) ?? null;
      this.home = [this.scroller.scrollTop, this.sideways?.scrollLeft ?? 0];
    }

    cards() {
      /** @type {Node[]} */
      const all = [...this.list.childNodes, ...(dw.dom.shadowOf(this.list)?.childNodes ?? [])];
      return all.filter((node) => node instanceof Element).filter((el) => matches(el, this.address.row));
    }

    /** Where the content of the scroller begins, in the viewport. */
    origin() {
      const top = this.scroller === document.scrollingElement ? 0 : this.scroller.getBoundingClientRect().top;
      return top - this.scroller.scrollTop;
    }

    /** @param {SeriesRow["cells"]} cells @param {Element} el @param {Sides} box @param {number} origin @returns {SeriesRow} */
    row(cells, el, box, origin) {
      const text = cells.map(([, pieces]) => textOf(pieces)).join("\t");
      return {
        cells,
        text,
        top: box.top - origin,
        bottom: box.bottom - origin,
        index: Number(el.ariaRowIndex ?? el.ariaPosInSet) || 0,
      };
    }

    /** @returns {SeriesRow[]} */
    readCards() {
      const [cards, origin] = [new Set(this.cards()), this.origin()];
      const { top } = cards.size ? dw.drawn.read({ only: [...cards] }, isField) : { top: null };
      /** @param {Part} part @returns {Part[]} */
      const cardsIn = (part) => (cards.has(part.el) ? [part] : part.children.filter(dw.drawn.isPart).flatMap(cardsIn));
      const placed = (top ? cardsIn(top) : []).flatMap((part) => (part.box ? [{ part, box: part.box }] : []));
      return dw.order.inReadingOrder(placed, this.list).map(({ part, box }) => {
        const pieces = dw.flow
          .linesOf({ ...part, marker: "" })
          .flatMap((line) => dw.words.fieldsOf(dw.flow.flattened([line])));
        return this.row(
          pieces.map((piece, place) => [place, [piece]]),
          part.el,
          box,
          origin,
        );
      });
    }

    /** @returns {SeriesRow[]} */
    readTable() {
      const origin = this.origin();
      const lines = linesOf([this.list], isField).filter(
        ({ row }) => row && row.el.parentElement?.localName !== "tfoot",
      );
      const rows = lines.flatMap(({ row }) => row ?? []);
      const columnsOf = columnsIn(rows);
      const firstData = rows.findIndex(({ header }) => !header);
      const heads = firstData < 0 ? rows : rows.slice(0, firstData);
      if (heads.length) this.noteHeads(heads, columnsOf);
      else if (!this.heads.size) this.noteHeads(separateHead(this.list));
      return lines.slice(heads.length).flatMap(({ row, box }) => {
        if (!row) return [];
        const cells = row.cells.map((cell) => [columnsOf(cell)[0], piecesOf(dw.flow.flattened(cell.lines))]);
        return [this.row(/** @type {SeriesRow["cells"]} */ (cells), row.el, box, origin)];
      });
    }

    /** The names of icons are those of a head's buttons, not of its column. @param {TableRow[]} rows */
    noteHeads(rows, columnsOf = columnsIn(rows)) {
      for (const cell of rows.flatMap(({ cells }) => cells)) {
        const tokens = dw.flow.flattened(cell.lines);
        const text = dw.words.textOf(tokens.filter((token) => typeof token === "string")) || dw.words.textOf(tokens);
        for (const column of text ? columnsOf(cell) : []) {
          this.heads.set(column, [...new Set([...(this.heads.get(column) ?? []), text])]);
        }
      }
    }

    /** The rows that are drawn, each with the cells that scrolling sideways brings. */
    async read() {
      await untilStill(this.list);
      if (this.address.row) return this.readCards();
      const rows = this.readTable();
      const pane = this.sideways;
      const lacksColumns = () =>
        new Set(rows.flatMap(({ cells }) => cells.map(([column]) => column))).size < Number(this.list.ariaColCount);
      if (!pane || !lacksColumns()) return rows;
      const byIndex = new Map(rows.map((row) => [row.index, row]));
      const [room, sign] = [pane.scrollWidth - pane.clientWidth, dw.dom.styleOf(pane).direction === "rtl" ? -1 : 1];
      // Pinned columns may hide a part of the pane.
      const stops = Array.from(
        { length: Math.ceil(room / (pane.clientWidth / 2)) + 1 },
        (_, n) => (sign * n * pane.clientWidth) / 2,
      );
      for (const left of Math.abs(pane.scrollLeft) > room / 2 ? stops.reverse() : stops) {
        if (left === pane.scrollLeft || !lacksColumns()) continue;
        pane.scrollTo({ left, behavior: "instant" });
        await untilStill(this.list);
        for (const { index, cells } of this.readTable()) {
          const row = index ? byIndex.get(index) : undefined;
          if (row)
            row.cells = [...new Map([...row.cells, ...cells].sort(([, one], [, other]) => one.length - other.length))];
        }
      }
      return rows;
    }

    // Rows may read the same, and a list may measure them anew as it goes. So the last row that was taken is sought
    // by its text, nearest to where it was.
    /** @param {SeriesRow[]} rows */
    after(rows) {
      const { last } = this;
      if (!last) return rows;
      if (last.index) return rows.filter(({ index }) => !this.taken.has(index));
      const distance = (/** @type {SeriesRow} */ row) => Math.abs(row.top - last.top);
      const twins = rows.filter(({ text }) => text === last.text).reverse();
      const [same] = twins.sort((one, other) => distance(one) - distance(other));
      return same ? rows.slice(rows.indexOf(same) + 1) : rows.filter(({ top }) => top >= last.bottom);
    }

    // A grid keeps the row with the focus drawn, however far away it is. Its turn comes with its neighbours.
    /** @param {SeriesRow[]} rows */
    unbroken(rows) {
      const reach = this.scroller.scrollTop + this.scroller.clientHeight;
      const isAstray = (/** @type {SeriesRow} */ row, /** @type {number} */ n) =>
        n > 0 && row.top > reach && row.index > rows[n - 1].index + 1 && !rows[n + 1];
      return rows.filter((row, n) => !isAstray(row, n));
    }

    /** Reads the new rows. True if the page may not have finished drawing them. Those that wait for their data are missing, or all alike. */
    async peek() {
      const rows = this.unbroken(await this.read());
      const fresh = this.after(rows);
      this.drawn = fresh;
      const follows = (/** @type {SeriesRow} */ { index, text }, /** @type {number} */ n) => {
        const before = fresh[n - 1] ?? this.last;
        return !before || (text !== before.text && (!index || index === before.index + 1));
      };
      return !fresh.length || !fresh.every(follows) || this.list.ariaBusy === "true";
    }

    /** Gives the rows of the last peek, and scrolls the last of them to the top. */
    advance() {
      const rows = this.drawn;
      for (const { index } of rows) this.taken.add(index);
      this.last = rows.at(-1) ?? this.last;
      if (this.last) this.scroller.scrollTo({ top: this.last.top, behavior: "instant" });
      return {
        rows: rows.map(({ cells }) => cells),
        heads: [...this.heads].map(([column, texts]) => [column, texts.join(" ")]),
      };
    }
  }

  /** @type {Collector | null} */
  let collector = null;
  /** @param {SeriesAddress} address @returns {Element | undefined} */
  const listAt = ({ holder, place }) => shownWith(holder)[place];
  /** A page may draw its whole list anew. */
  function current() {
    const open = /** @type {Collector} */ (collector);
    if (!open.list.isConnected) open.list = listAt(open.address) ?? open.list;
    return open;
  }

  /** From the start of the list. False if this document has none at that address. @param {SeriesAddress} address */
  function begin(address) {
    const list = listAt(address);
    collector = list ? new Collector(address, list) : null;
    collector?.scroller.scrollTo({ top: 0, behavior: "instant" });
    return collector !== null;
  }

  /** Puts the scroll back. Gives how many rows the markup says there are, if it does. */
  function end() {
    const { scroller, sideways, home, list } = current();
    scroller.scrollTo({ top: home[0], behavior: "instant" });
    sideways?.scrollTo({ left: home[1], behavior: "instant" });
    return dw.partial.statedCounts(list)?.[1] ?? null;
  }

  /** Of the controls that are called "Next", the first after the list, else the last before it. Null if it is disabled. @param {number[]} keys */
  function nextAmong(keys) {
    /** @type {Element[]} */
    const all = keys.map(element);
    const list = collector && current().list;
    const el =
      all.find((one) => list && list.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING) ??
      all[all.length - 1];
    return dw.names.describe(el).disabled || dw.dom.styleOf(el).pointerEvents === "none" ? null : hold(el);
  }

  return { advance: () => current().advance(), begin, end, find, nextAmong, peek: () => current().peek() };
})();
