"""The `fuzz` command, which tests the backends and the rules' encodings on random problems."""

import placewise as pw


@pw.hookimpl
def placewise_commands() -> list[pw.Command]:
    return [pw.Command("fuzz", "placewise_fuzz.command:fuzz")]
