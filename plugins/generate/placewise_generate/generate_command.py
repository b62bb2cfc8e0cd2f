"""The `generate` command."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import click

import placewise as pw
from placewise import cli
from placewise.sizes import parse_shape
from placewise.util import make_unknown_name_error, parse_int, parse_key_values
from placewise_generate.defaults import DEFAULT_TIMEOUT_SECONDS

if TYPE_CHECKING:
    from placewise_generate.generator import GeneratedPuzzle


@click.command
@click.argument("kind", metavar="regions|queens", help="The kind of puzzle.")
@click.argument("size", help="The number of rows and of columns.")
@click.argument(
    "parameters", nargs=-1, metavar="[stars=K]", help="For a Star Battle, the stars in each row."
)
@click.option(
    "--seed", type=int, metavar="S", help="The same seed gives the same puzzles. Default: random."
)
@click.option(
    "--count", type=click.IntRange(1), default=1, metavar="K", help="Generate K distinct puzzles."
)
@click.option("--difficulty", metavar="LEVEL", help="easy, medium, hard or expert.")
@cli.format_option(
    lambda: pw.get_default_registry().writers, help="regions, toml, puzzlink, sheet, ..."
)
@cli.backend_list_option(help="Two backends that verify uniqueness. Default: any.")
@cli.time_limit_option(default=DEFAULT_TIMEOUT_SECONDS, help="Timeout for each puzzle (status 3).")
@cli.json_option()
@cli.output_option(metavar="PATH", help="A file, or a directory that gets one file per puzzle.")
def generate(
    kind: str,
    size: str,
    parameters: tuple[str, ...],
    seed: int | None,
    count: int,
    difficulty: str | None,
    format_name: str | None,
    backends: list[str] | None,
    time_limit: float,
    as_json: bool,
    output_path: Path | None,
) -> cli.ExitStatus:
    """Generate a region grid or a queens completion puzzle with exactly one solution.

    Example: placewise generate regions 10 stars=2 --seed 1
    """
    from placewise_generate.generator import puzzles

    seed = Random().randrange(10**6) if seed is None else seed
    side = _parse_side(size)
    generated = puzzles(
        kind,
        side,
        stars=_parse_stars(parameters),
        seed=seed,
        difficulty=difficulty,
        time_limit=time_limit,
        backends=backends or (),
    )
    batch = _PuzzleBatch(generated, count, seed)
    directory = output_path if output_path and output_path.is_dir() and not as_json else None
    writer = _select_writer(format_name, None if directory else output_path, kind)
    cli.check_output_paths([output_path])
    if as_json:
        _write_json(batch, writer, output_path, {"puzzle": kind, "size": str(side), "seed": seed})
    elif directory:
        _write_separate_files(batch, writer, directory / f"{kind}-{side}-seed{seed}")
    else:
        _write_single_output(batch, writer, output_path)
    return cli.ExitStatus.SUCCESS if batch.is_complete() else cli.ExitStatus.INCOMPLETE


class _PuzzleBatch:
    """Yields and logs `count` puzzles. On Incomplete it ends early, so earlier ones are kept."""

    def __init__(self, puzzles: Iterator[GeneratedPuzzle], count: int, seed: int) -> None:
        self.puzzles, self.count, self.seed, self.is_stopped = puzzles, count, seed, False

    def is_complete(self) -> bool:
        return not self.is_stopped

    def __iter__(self) -> Iterator[GeneratedPuzzle]:
        for index in range(self.count):
            label = f"seed {self.seed}" + (f", puzzle {index + 1}" if self.count > 1 else "")
            try:
                puzzle = next(self.puzzles)
            except pw.Incomplete as error:
                cli.print_error(f"{label}: {error}")
                self.is_stopped = True
                return
            backends = " and ".join(puzzle.proved_by)
            cli.print_info(f"{label}: {puzzle.difficulty}; unique by {backends}")
            yield puzzle


def _parse_side(size: str) -> int:
    if len(set(sides := parse_shape(size))) > 1 or len(sides) > 2:
        raise pw.BadInput(f"size must be square, got {size}")
    return sides[0]


def _parse_stars(parameters: Sequence[str]) -> int:
    values = parse_key_values(parameters)
    for key in values:
        if key != "stars":
            raise make_unknown_name_error("parameter", key, ["stars"])
    return parse_int("stars", values.get("stars", 1), minimum=1)


def _select_writer(format_name: str | None, output_path: Path | None, kind: str) -> pw.Writer:
    return (
        cli.select_writer(format_name, output_path, of_puzzle=True)
        or cli.select_writer(format_name, output_path)
        or pw.get_default_registry().writers["regions" if kind == "regions" else "toml"]
    )


def _format_puzzles(
    writer: pw.Writer, puzzles: list[GeneratedPuzzle]
) -> Iterable[str] | Iterable[bytes]:
    solutions = [] if writer.of_puzzle else [puzzle.solution for puzzle in puzzles]
    return writer.write(puzzles[0].problem, solutions)


def _write_single_output(batch: _PuzzleBatch, writer: pw.Writer, output_path: Path | None) -> None:
    is_document = writer.suffix in cli.DOCUMENT_SUFFIXES
    if is_document and writer.of_puzzle and batch.count > 1:
        raise pw.BadInput(
            f"--format {writer.name} holds one puzzle, so with --count {batch.count} "
            "--output must be a directory"
        )
    with cli.open_output(output_path, by_line=True, is_complete=batch.is_complete) as stream:
        if not is_document:
            for index, puzzle in enumerate(batch):
                stream.write("\n" if index else "")
                cli.write_chunks(stream, _format_puzzles(writer, [puzzle]))
        elif puzzles := list(batch):
            cli.write_chunks(stream, _format_puzzles(writer, puzzles))


def _write_separate_files(batch: _PuzzleBatch, writer: pw.Writer, prefix: Path) -> None:
    paths = (Path(f"{prefix}-{index:03}{writer.suffix or '.txt'}") for index in itertools.count(1))
    # An existing file may be a puzzle that was generated with other settings.
    unused_paths = (path for path in paths if not path.exists())
    for puzzle in batch:
        with cli.open_output(next(unused_paths)) as stream:
            cli.write_chunks(stream, _format_puzzles(writer, [puzzle]))


def _write_json(
    batch: _PuzzleBatch, writer: pw.Writer, output_path: Path | None, common_fields: dict[str, Any]
) -> None:
    if writer.suffix in cli.DOCUMENT_SUFFIXES:
        raise pw.BadInput(f"--json cannot be combined with --format {writer.name}")
    with cli.open_output(output_path, by_line=True, is_complete=batch.is_complete) as stream:
        for puzzle in batch:
            fields = {
                "text": "".join(map(str, _format_puzzles(writer, [puzzle]))),
                "difficulty": puzzle.difficulty,
                "solution": puzzle.solution.to_json(),
                "proved_by": puzzle.proved_by,
            }
            cli.print_json(stream, common_fields | fields)
