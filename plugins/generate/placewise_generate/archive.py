"""Finds duplicates of a region grid, up to rotation, reflection and relabelling."""

from collections import defaultdict
from collections.abc import Hashable
from pathlib import Path

import placewise as pw
from placewise.loading import build_problem, find_puzzle
from placewise_generate.grid import RegionGrid


class Archive:
    """An index of the region grids in the directory `folder` and its subdirectories.

    Hidden files and directories are ignored.

    Attributes:
        errors: A message, with the path, for each file that could not be read as a region grid.

    Raises:
        BadInput: `folder` is not a directory.
    """

    def __init__(self, folder: str | Path) -> None:
        if not (directory := Path(folder)).is_dir():
            raise pw.BadInput(f"{directory} is not a directory")
        self.errors: list[str] = []
        self._paths_by_form: dict[Hashable, list[Path]] = defaultdict(list)
        for path in sorted(directory.rglob("*")):
            is_hidden = any(part.startswith(".") for part in path.relative_to(directory).parts)
            if path.is_file() and not is_hidden:
                try:
                    # Only the regions are compared, so an ambiguous star count does not matter.
                    problem = build_problem(find_puzzle(path), None, {})
                    self._paths_by_form[_compute_canonical_form(problem)].append(path)
                except pw.BadInput as error:
                    message = str(error)  # a reader's message already names the file
                    self.errors.append(message if str(path) in message else f"{path}: {message}")

    @property
    def paths(self) -> list[Path]:
        """The files that were read as region grids."""
        return [path for paths in self._paths_by_form.values() for path in paths]

    def like(self, problem: pw.Problem) -> list[Path]:
        """Return the files with the regions of `problem`, whatever their number of stars.

        Raises BadInput if `problem` is not a region grid.
        """
        return list(self._paths_by_form.get(_compute_canonical_form(problem), ()))


def _compute_canonical_form(problem: pw.Problem) -> Hashable:
    if not (grid := RegionGrid.from_problem(problem)):
        raise pw.BadInput(f"only region grids and Star Battles can be compared, got {problem}")
    return grid.compute_canonical_form()
