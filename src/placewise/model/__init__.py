"""The Boolean model that backends solve."""
