// The last check of a click, made on the real event: a press that would land on something else is swallowed.
// It starts with the document, so that its listeners run before the page's own.
dw.guard ??= (() => {
  const PRESSES = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
  const WITNESSED = ["pointermove", "blur", "change", "dragstart", "drop"];
  let armed = null;

  function inspect(event) {
    if (!armed || !event.isTrusted) return;
    if (event.type === "pointerdown") armed.verdict ??= armed.accepts(event) ? "hit" : "miss";
    if (armed.verdict !== "miss") armed.witness(event);
    if (armed.verdict !== "miss" || !PRESSES.includes(event.type)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  // document.open() removes every listener, so they are added again before each use.
  function listen() {
    for (const type of [...PRESSES, ...WITNESSED]) addEventListener(type, inspect, true);
  }
  listen();

  return {
    // `witness` is shown each event that is let through, and may still `swallow` it.
    arm(accepts = () => false, witness = () => {}) {
      listen();
      armed = { accepts, witness, verdict: null };
    },
    verdict: () => armed?.verdict ?? null,
    swallow: () => void (armed.verdict = "miss"),
    disarm: () => void (armed = null),
  };
})();
