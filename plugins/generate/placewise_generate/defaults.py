"""Default settings, in a module that the commands can import without loading the generator."""

DEFAULT_TIMEOUT_SECONDS = 60.0
DEFAULT_MAX_CHANGES = 3
