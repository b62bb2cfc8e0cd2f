from collections.abc import Iterator

import placewise as pw


class TakeOrLeave(pw.Backend):
    """Takes or leaves each choice in turn, and backs up when a limit can no longer hold."""

    name = "take-or-leave"

    def solutions(self, search: pw.Search) -> Iterator[pw.Picks]:
        model = search.model
        waiting = [(frozenset[int](), list(model.limits))]
        while waiting:
            search.tick()
            held, touched = waiting.pop()
            if not all(can_hold(limit, held) for limit in touched):
                continue
            if (choice := len(held)) == model.size:
                yield [literal for literal in held if literal >= 0]
            else:
                numbers = model.limits_of[choice] + model.limits_of[~choice]
                touched = [model.limits[number] for number in numbers]
                waiting += [(held | {~choice}, touched), (held | {choice}, touched)]


def can_hold(limit: pw.Limit, held: frozenset[int]) -> bool:
    surely = len(held.intersection(limit.literals))
    possibly = sum(~literal not in held for literal in limit.literals)
    return surely <= limit.hi and possibly >= limit.lo
