"""Long counts: work units with checkpoints, clusters, audits and run-time estimates."""
