"""A browser that waits between calls: its folder, its keeper, and the link that one call after another takes over."""
