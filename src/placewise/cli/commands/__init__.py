"""The core's commands, one a module."""
