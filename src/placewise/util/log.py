"""Logs to the logger "placewise" without importing `logging`, which would slow every start."""

import sys


def log_info(message: str, *arguments: object) -> None:
    """Log `message % arguments` at level INFO. No handler exists until `logging` is imported."""
    if logging := sys.modules.get("logging"):
        logging.getLogger("placewise").info(message, *arguments, stacklevel=2)
