"""Compares a submitted program with a reference solver. `placewise_judge.api` is the Python API."""

import placewise as pw


@pw.hookimpl
def placewise_commands() -> list[pw.Command]:
    return [pw.Command("judge", "placewise_judge.command:judge")]
