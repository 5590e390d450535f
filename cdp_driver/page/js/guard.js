// The last check of a click, made on the real event: a press that would land on something else is swallowed.
// It starts with the document, so that its listeners run before the page's own.
dw.guard ??= (() => {
  let armed = null;

  function inspect(event) {
    if (!armed || !event.isTrusted) return;
    if (event.type === "pointerdown") armed.verdict ??= armed.accepts(event.clientX, event.clientY) ? "hit" : "miss";
    if (armed.verdict !== "miss") return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  // document.open() removes every listener, so they are added again before each use.
  function listen() {
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"]) {
      addEventListener(type, inspect, true);
    }
  }
  listen();

  return {
    arm(accepts = () => false) {
      listen();
      armed = { accepts, verdict: null };
    },
    verdict: () => armed?.verdict ?? null,
    disarm: () => void (armed = null),
  };
})();
