"""Wait for what an input or a navigation set off."""
