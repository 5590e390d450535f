"""Drive Chromium over raw CDP."""
