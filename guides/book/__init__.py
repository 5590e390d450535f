"""Check the manual against its manifest, and build one PDF a language."""
