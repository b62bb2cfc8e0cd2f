"""Runs a query on the best available backend."""
