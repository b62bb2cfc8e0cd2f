"""Parses the output of a submission. `output.ParsedOutput` is the entry point."""
