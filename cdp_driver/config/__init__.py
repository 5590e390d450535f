"""Options, settings and limits."""
