"""Read a recorded trace: summary, timeline and export for Perfetto."""
