"""The default limits. They are separate so that `--help` need not import the parser."""

RUN_TIMEOUT_SECONDS = 10.0
REFERENCE_TIMEOUT_SECONDS = 60.0
MAX_OUTPUT_MEGABYTES = 64.0
