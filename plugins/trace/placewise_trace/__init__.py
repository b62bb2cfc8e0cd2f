"""The `trace` command: a search as a list of events, a tree diagram or an interactive page."""

import placewise as pw


@pw.hookimpl
def placewise_commands() -> list[pw.Command]:
    return [pw.Command("trace", "placewise_trace.command:trace")]
