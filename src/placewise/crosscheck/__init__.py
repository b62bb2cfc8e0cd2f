"""Cross-checking: compares the backends' solutions with each other and with the rules."""

DEFAULT_TIME_LIMIT = 60.0
"""The timeout of each backend, in seconds."""
