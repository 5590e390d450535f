"""Load, expand and check scenarios. Knows no browser."""
