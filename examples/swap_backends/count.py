"""Uses the configured backend. Run it in this directory, edit placewise.toml, and rerun it."""

import placewise as pw

for problem in (pw.puzzle("queens", 8), pw.puzzle("domination", 4)):
    result = pw.Solver().count(problem)
    print(f"{problem}: {result.answer} solutions, by {result.backend}")
