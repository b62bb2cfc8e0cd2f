"""The readers and writers of puzzle files."""

import placewise as pw
from placewise.util import lazy_function


@pw.hookimpl
def placewise_readers() -> list[pw.Reader]:
    def make_reader(name: str, summary: str, path: str, last_resort: bool = False) -> pw.Reader:
        return pw.Reader(name, summary, lazy_function(f"{__name__}.{path}"), last_resort)

    return [
        make_reader("toml", "any board, pieces, rules and goal", "toml:read_toml"),
        make_reader("puzzlink", "a puzz.link URL or saved file", "puzzlink:read_puzzlink"),
        make_reader("blocked-queens", "CSPLib's .param files", "csplib:read_blocked_queens"),
        make_reader("fen", "chess pieces to add to, as FEN", "fen:read_fen"),
        make_reader("akari", "Akari: - is open, x or a digit a wall", "akari:read_akari"),
        make_reader(
            "regions",
            "a region grid; with stars=K, Star Battle",
            "regions:read_regions",
            last_resort=True,
        ),
    ]


@pw.hookimpl
def placewise_writers() -> list[pw.Writer]:
    def make_writer(name: str, summary: str, path: str, suffix: str | None = None) -> pw.Writer:
        write = lazy_function(f"{__name__}.{path}")
        return pw.Writer(name, summary, write, suffix, of_puzzle=True)

    write_fen = lazy_function(f"{__name__}.fen:write_fen")
    return [
        pw.Writer("fen", "Forsyth-Edwards Notation", write_fen, ".fen"),
        make_writer("toml", "the puzzle itself, as TOML", "toml.writer:write_toml", ".toml"),
        make_writer("regions", "a region grid or Star Battle, as letters", "regions:write_regions"),
        make_writer(
            "puzzlink", "a region grid, Star Battle or Akari, as a URL", "puzzlink:write_url"
        ),
    ]
