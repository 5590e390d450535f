"""A small shop to try Diwall on. `python -m guides.demo` numbers it and clicks by number."""
