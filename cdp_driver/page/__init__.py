"""Tabs and frames: navigation, settling, input, screenshots, storage."""
