"""Plugin discovery and configuration."""
