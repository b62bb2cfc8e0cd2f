"""Keywords that identify what a number or a line of the output means."""

# ruff: noqa: RUF001 - these are other alphabets, not look-alikes
import re


def _join_alternatives(alternatives: str) -> str:
    return f"(?:{'|'.join(alternatives.split())})"


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_WORD_END = r"(?![^\W\d])"
_SOLUTIONS = _join_alternatives(
    r"""solu[tcçz] \bsols?\b l[öoø]e?s(?:u|ni)ng oplossing rozwi[aą]z [řr]e[šs]en çözüm megold
    ratkais решени розв λύσ nghiệm solusi \bways\b arrangements configurations \banswers?\b
    \bvalid\b 解 种 種 方案 通り 해 가지"""
)
_TOTAL = _join_alternatives(
    r"""total[e]? count(?:er)? cnt sum ans results? found gesamt insgesamt anzahl nombre всего
    итого"""
)
_FUNCTION_WORD = _join_alternatives(
    "the a an of is are was were there we i in all final grand number no num overall"
)
_UNIT = _join_alternatives(
    r"""[mnμu]?s [mnμu]?secs? (?:milli|micro|nano)?se[ckg][ou]nd\w* minutes? min [kmg]i?b bytes
    мс с сек\w* ticks cycles"""
)
_SEARCH_EVENT = _join_alternatives(
    r"""nodes? calls? steps? backtracks? iterations? attempts? tries trials? comparisons? checks
    tests states? threads? workers? cores? restarts? generations? moves? swaps? conflicts? attacks
    collisions? branch(?:es)? leaves dead[\s_-]?ends? failures? prun(?:es|ings?) cut-?offs?
    recursions? operations? assignments propagations? decisions? squares cells
    knoten schritte aufrufe n[oœ]e?uds nodos узл\w* шаг\w* итераци\w*"""
)
_SEARCH_VERB = _join_alternatives(
    r"""checked visited explored examined expanded evaluated tested tried pruned rejected
    discarded skipped backtracked failed so\sfar"""
)
_MEASURE = _join_alternatives(
    r"""time elapsed took duration runtime cpu memory depth seed cost fitness heuristic temperature
    population progress speed partial invalid zeit laufzeit dauer temps durée tiempo tempo czas
    aika tijd время exit\s(?:code|status) exited process\sreturned with\sreturn\svalue
    (?:queens|pieces)\splaced (?:finished|completed|done|solved)\sin attacking
    backtracking\scount"""
)
_STATISTIC = (
    rf"(?<![^\W_]){_join_alternatives(f'{_SEARCH_EVENT} {_SEARCH_VERB} {_MEASURE}')}(?![^\W\d_])"
    rf"|(?<!\w)\({_UNIT}\)|时间|時間|用时|耗时|시간|节点|结点|次数|回溯|剪枝"
)
_BOARD_PART = _join_alternatives(
    r"""queens? damen? reinas? reines? rainhas? regine ферз\w* [个個]?皇后(?:问题|問題)?
    クイーン 퀸 rooks? bishops? kings? knights? blockers? pawns? grasshoppers? pieces?
    rows columns"""
)

SOLUTIONS = _compile(_SOLUTIONS)
STATISTIC = _compile(_STATISTIC)
DISTINCT = _compile(
    _join_alternatives("distinct unique fundamental symmetr class essential 本质 独立")
)
SUCCESS = _compile(r"\b(?:valid|goal|success|correct|distinct|unique|so far|solution states)")
"""Beside a statistic's keyword: the number may count solutions after all."""
PUZZLE = _compile("problem|puzzle|问题|問題")
NEUTRAL_WORD = _compile(
    _join_alternatives(
        rf"""{_FUNCTION_WORD} {_BOARD_PART} {_SOLUTIONS}\w* n x by for on to with size
        (?:chess)?board problem puzzle solver solving searching placing backtracking done finished
        end (?:good)?bye"""
    )
)
"""A word of a title or a closing line, which makes no claim."""
SHOWN = _compile(r"\b(?:show(?:n|ing)|print(?:ed|ing)|display(?:ed|ing)|list(?:ed|ing))\b")
PROMPT_VERB = _compile(
    _join_alternatives(
        r"""\benter\b \binput\b \btype\b \bpress\b \bchoose\b \bchoice\b \bselect\b \bplease\b
        \bhow\smany \bmust\b \bshould\b \bgeben \bgib\b eingabe \bentrez \bingres \bintroduc?[zei]\b
        \bintroduzca \bdigite \binserisci \bpodaj введите 输入 輸入 入力 입력"""
    )
)

# Patterns for the text before a number.
TOTAL_PREFIX = _compile(
    rf"^[\W_]*+(?:{_FUNCTION_WORD}[\W_]++)*+{_TOTAL}(?:[\W_]++(?:{_TOTAL}|{_FUNCTION_WORD}))*[\W_]*$"
    r"|共|总|總|合計|총"
)
SOLUTION_STATISTIC_PREFIX = _compile(
    rf"(?:{_STATISTIC}).*\b(?:to|for|per|until|before)\b|\b(?:partial|invalid)\b|{_SEARCH_VERB}"
    rf"|{_SOLUTIONS}\w*[ _](?:{_MEASURE}|{_SEARCH_EVENT})\W*$|时间|時間|用时|耗时|次数"
)
"""Names both solutions and a statistic, and measures the search: `Time to find all solutions`."""
SIZE_PREFIX = _compile(
    r"(?:\b(?:n|size|order|dimensions?|length)(?: ?==? ?| is | of | )|\bn|^ ?(?:[x×*]|by) ?)$"
)
WEAK_SIZE_PREFIX = _compile(
    rf"(?:\b(?:for|with|by|in|(?<!total )of|für|pour|para|для) |\b(?!{_SOLUTIONS}|{_TOTAL})\w+\()$"
)
INPUT_PREFIX = _compile(
    rf"(?:(?:(?<![a-z])(?:n|size|order|dimensions?|board|max\w*|min\w*|best|optim\w+|größe|taille"
    rf"|tamaño|размер\w*)|{_BOARD_PART}|大小)(?: ?[:=]| is)|[?]|^ *>) *$"
)
BOUND_PREFIX = _compile(
    r"(?:\b(?:least|most|than|max\w*|min\w*|between|from|to|and|or|default|e\.g)[.:,]?|[<>≤≥]=?) ?$"
)
HEADING_PREFIX = _compile(
    r"(?:\b(?:case|test|homework|hw|assignment|exercise|lab|task|problem|project|version|python"
    r"|leetcode|cse?|week|group|copyright)|\(c\)|©) ?#?$"
    r"|\b(?:id|student|version|date)(?: ?[:#])? ?$|\bv$|\b(?:numbered|indexed) from $"
)
LIMIT_PREFIX = _compile(r"(?:\b(?:first|up to|at most) |前)$")
PREPOSITION_PREFIX = _compile(r"\b(?:using|with|after|in|on|by) $")
NUMBERING_PREFIX = _compile(r"(?:#|№|\bno\.|\bsolution|第|\bnr\.?) ?$")
DENOMINATOR_PREFIX = _compile(r"^ ?(?:/|(?:out )?of|von|de|sur|из) ?$")

# Patterns for the text after a number.
SOLUTIONS_SUFFIX = _compile(rf"[ \t]*(?:[^\W\d]+ ){{0,2}}?[个個组組]?{_SOLUTIONS}[^\W\d]*")
UNIT_SUFFIX = _compile(rf" *(?:%|{_UNIT}{_WORD_END}|[毫微]?秒|次)")
STATISTIC_SUFFIX = _compile(
    rf" +(?:(?:[^\W\d]+ ){{0,2}}?{_SEARCH_VERB}|(?!{_SOLUTIONS})(?:[^\W\d]+ )??{_SEARCH_EVENT}"
    rf"|(?:partial|invalid) \w+){_WORD_END}"
)
SEARCH_SPACE_SUFFIX = _compile(r" (?:possib|candidate|permutation|combination)")
SIZE_SUFFIX = _compile(
    rf" ?(?:[x×*]|by) ?$|[ -]?(?:{_BOARD_PART}|(?:chess ?)?board\b)(?: (?:problem|puzzle))?"
)
CHOICE_SUFFIX = _compile(
    rf" ?= ?(?!.*(?:{_SOLUTIONS}|{_TOTAL}))[^\W\d]|[.)] ?(?:yes|no)\b|-(?:based|indexed)"
    r"| (?:to|for) (?:exit|quit|stop|end|continue|repeat|yes|no)\b"
)
ORDINAL_SUFFIX = _compile(r"(?:st|nd|rd|th)\b|[ºª°]|-[ея]\b|番目|번째")

# Patterns for whole lines.
INITIAL_STATE = _compile(
    _join_alternatives(r"initial \bempty \bblank \bstart \bbefore 初始 leer vac[ií] \bvide")
)
"""Before a grid with no pieces: it shows the initial state, not a solution."""
EXAMPLE = _compile(r"\b(?:example|sample|first|last|e\.g)\b")
"""Before the only solution in a secondary format: it illustrates the list."""
HAS_SOLUTION = _compile(
    r"(?m)(?:^|(?<=[:?] ))(?:true|yes|possible|solvable|solved|success"
    r"|(?:a )?solution (?:found|exists)|there is a solution)[.! ]*$"
)
NO_SOLUTION = _compile(
    _join_alternatives(
        r"""\bno\s(?:(?:valid|possible|feasible|legal|such|safe)\s)?(?:solu|answer|way|arrang|placem)
        \bno\s(?:valid|possible)\s(?:config|board)
        not\s(?:exist|possible|solvable) n't\sexist impossible unsolvable infeasible unsatisfiable
        solutions?\snot\sfound (?:not|n't)\s(?:be\ssolved|(?:find|have)\s(?:an?y?\s)?solu)
        zero\ssolu keine\sl[öo] pas\sde\ssolu aucune\ssolu sin\ssolu sem\ssolu no\shay\ssolu
        nessuna\ssolu нет\sреш решений\sнет 无解 無解 没有解 解なし
        ^\W*(?:no|none|null|false|-1)\W*$ ^\s*\[\s*\]\s*$ :\s*(?:-1|\[\])\s*$
        (?:solutions?|answer|result)\W+(?:none|null|false)\W*$"""
    )
)
