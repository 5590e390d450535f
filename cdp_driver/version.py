"""The version of the product, kept apart so that reading it imports nothing."""

VERSION = "1.0.0"
