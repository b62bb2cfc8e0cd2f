"""Selects the writer for a command's --format and --output."""

from pathlib import Path

from placewise.errors import BadInput
from placewise.hooks import Writer
from placewise.registry.registry import get_default_registry

DOCUMENT_SUFFIXES = (".svg", ".png", ".html")
"""The suffixes of files that cannot be concatenated, and so hold one puzzle's output."""
_UNSUPPORTED_SUFFIXES = (".pdf", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".eps", ".docx", ".xlsx")


def reject_unsupported_suffix(suffix: str) -> None:
    """Raise BadInput if the lower-case `suffix` names a binary format that text would not match."""
    if suffix in _UNSUPPORTED_SUFFIXES:
        raise BadInput(f"no format writes {suffix}; a picture is .svg or .png, and a page .html")


def select_writer(
    format_name: str | None, output_path: Path | None, of_puzzle: bool = False
) -> Writer | None:
    """Return the writer `format_name`, or else the one for the suffix of `output_path`, or None.

    `--format heatmap --output x.png` selects the writer `heatmap-png`, if there is one. A suffix
    selects only among the writers whose `of_puzzle` matches.

    Raises BadInput if `format_name` is unknown or does not match the suffix, or if the suffix
    is unsupported.
    """
    writers = get_default_registry().writers
    suffix = output_path.suffix.lower() if output_path else ""
    suffix_writers = [writer for writer in writers.values() if writer.suffix == suffix]
    if not suffix_writers:
        reject_unsupported_suffix(suffix)
    if not format_name:
        return next((writer for writer in suffix_writers if writer.of_puzzle == of_puzzle), None)
    writer = writers.get(f"{format_name}-{suffix[1:]}") or writers[format_name]
    if suffix in DOCUMENT_SUFFIXES and suffix != writer.suffix:
        raise BadInput(f"the format {format_name} cannot be written as a {suffix} file")
    return writer
