"""The `colour-split` backend: counts n queens on the white and the black cells separately."""

import placewise as pw
from placewise.units import Split, count_units
from placewise_native.colour_split.colour_classes import ColourClasses
from placewise_native.load_time import estimate_load_seconds
from placewise_native.queens_instance import QueensInstance

SECONDS_PER_STEP = 4.3e-10
PARTITION_SECONDS = 0.003


class ColourSplit(pw.Backend):
    """Counts queens on white and on black cells separately and multiplies, with SIMD vectors."""

    name = "colour-split"
    constraint_types = pw.ALL_CONSTRAINT_TYPES  # it reads the rules, and declines all others
    tasks = frozenset({pw.Task.COUNT})
    least_seconds = PARTITION_SECONDS

    def assess(self, search: pw.Search, task: pw.Task) -> pw.Offer:
        seconds = (
            ColourClasses(QueensInstance.from_problem(search.problem)).estimated_steps
            * SECONDS_PER_STEP
        )
        return pw.Offer(estimate_load_seconds(search) + PARTITION_SECONDS + seconds)

    def split(self, search: pw.Search) -> Split:
        from placewise_native.colour_split.split import CpuSplit

        return CpuSplit(QueensInstance.from_problem(search.problem))

    def count(self, search: pw.Search) -> int:
        return count_units(search, self.split(search))


@pw.hookimpl
def placewise_backends() -> list[type[pw.Backend]]:
    return [ColourSplit]
