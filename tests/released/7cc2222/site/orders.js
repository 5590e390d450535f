// The demo keeps nothing: each load starts with the same three orders.
const byId = (id) => document.getElementById(id);
const rows = () => [...document.querySelectorAll("tbody tr")];
const say = (text) => (byId("status").textContent = text);

for (const row of rows()) {
  const [order, , state] = row.cells;
  const [ship, remove] = row.querySelectorAll("button");
  ship.onclick = () => {
    [state.textContent, ship.disabled] = ["Shipped", true];
    say(`${order.textContent} shipped`);
  };
  remove.onclick = () => {
    if (!confirm(`Delete ${order.textContent}?`)) return;
    row.remove();
    say(`${order.textContent} deleted`);
  };
}

byId("filter").onsubmit = (event) => {
  event.preventDefault();
  for (const row of rows()) {
    const text = row.textContent.toLowerCase();
    row.hidden = ![byId("search").value, byId("state").value].every((word) => text.includes(word.toLowerCase()));
  }
  say(`${rows().filter((row) => !row.hidden).length} orders`);
};
