"""The pages that are timed."""

HEAD = """<!doctype html><meta charset="utf-8"><title>{}</title><link rel="icon" href="data:,">
<style>body {{ font: 14px sans-serif }} td {{ padding: 1px 12px; border-bottom: 1px solid #ddd }}
label {{ display: block; margin: 8px 0 }}</style>"""
CITIES = ("Brest", "Lyon", "Nantes", "Lille", "Nice", "Metz", "Dijon")


def table(rows, first=1000):
    """Two controls a row."""
    body = "".join(
        f"<tr><td>Order {n}<td>Customer {n * 37 % 997}<td>{CITIES[n % len(CITIES)]}<td>{n * 13 % 500}.00"
        f'<td><a href="/orders/{n}">View</a><td><button>Delete</button>'
        for n in range(first, first + rows)
    )
    return f"{HEAD.format('Orders')}<h1>Orders</h1><table>{body}</table>"


def page(title, body):
    return f"{HEAD.format(title)}<h1>{title}</h1>{body}"
