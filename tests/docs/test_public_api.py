"""The names of release 0.1.0 still exist, and the plugin API is what its reference says."""

import ast
import inspect
import re
from annotationlib import Format, get_annotations
from importlib import import_module
from pkgutil import resolve_name

import click
import pytest

import placewise as pw
from placewise.cli.app import placewise as command_group
from support.paths import ROOT

# Each owner's members. A member with arguments must take them first, in this order.
RELEASED_NAMES = {
    "placewise": """
        puzzle parse count(problem,distinct,symmetry) count_by_pieces(problem,distinct,symmetry)
        solve solutions(problem,limit,distinct,symmetry) batches sample(problem,size,seed) optimum
        unique why verify(problem,board) estimate most(piece,weights) fewest(piece,weights) hookimpl
        check(problem,backends,jobs,time_limit) long_count(problem,checkpoint,cluster,audit,units)
        piece(moves,dimensions,colour) tile(name,cells,turns,flips)
        Problem(board,pieces,rules,goal,name) Board(shape,wrap,holes,walls) Piece(name,leaps,rides)
        Solution Solver(backend,jobs,time_limit) Result Registry Rule
        Violation(message,cells,lasting)
        Limit(literals,lo,hi,label) Choices Backend Search Picks Shape Model(size,limits)
        Puzzle(name,summary,build,parameters,sized) Reader(name,summary,read,last_resort)
        Writer(name,summary,write,suffix,of_puzzle) Command(name,function) Source Offer(seconds)
        BadInput Incomplete Declined TooLarge Total(exactly,at_least,at_most,piece) PerRow PerColumn
        PerRegion(exactly,at_least,at_most,piece,regions) EqualArmies NoAttack(between_colours)
        Among(exactly,at_least,at_most,piece,cells,label) Dominate(total,piece) ExactCover
        NoThreeInLine Symmetric(motion) Given(squares,piece) Blocked(squares,piece)""",
    "placewise:Problem": "choices with_rules board",
    "placewise:Board": "name rows",
    "placewise:Choices": "on of",
    "placewise:Placement": "cell",
    "placewise:Solution": "of cells problem _repr_svg_",
    "placewise:Rule": "violations encode describe",
    "placewise:Solver": "count count_by_pieces solve solutions batches sample optimum unique why",
    "placewise:Result": "answer complete backend stats stopped optimum value",
    "placewise:Uniqueness": "verdict solutions differing",
    "placewise:Backend": """solutions assess unavailable tasks count find optimum by_pieces sample
        batches split least_seconds""",
    "placewise:Task": "LIST COUNT FIND OPTIMUM BY_PIECES SAMPLE",
    "placewise:Search": "model tick problem",
    "placewise:Model": "limits_of",
    "placewise:Limit": "holds",
    "placewise:Registry": "writers",
    "placewise.sizes": "box",
    "placewise.hooks": """Executor(name,summary,function) placewise_backends placewise_puzzles
        placewise_readers placewise_writers placewise_commands placewise_executors""",
    "placewise.picture": "svg(shown,marked,pairs) figure grid(figures,columns) document png",
    "placewise.events": "Event Traceable SearchTracer(search,tests,obstacle)",
    "placewise.events:Event": "kind limit",
    "placewise.events:SearchTracer": "place reject reject_board undo finish end",
    "placewise.units": "Split Tally Counted(unit,solutions,nodes,seconds) Workers Connect",
    "placewise.units:Split": "count identity as_problem twin name",
    "placewise.testing": "BackendContract PuzzleContract",
    "placewise.testing:BackendContract": "problems flat_memory",
    "placewise.testing:PuzzleContract": "sizes parameters counts",
    "placewise.testing.strategies": "problems",
    "placewise_judge.api": "Judge Program Function Saved Exercise(problem,file)",
    "placewise_judge.api:Judge": "report reports",
    "placewise_generate": "generate puzzles suggestions Archive(folder)",
    "placewise_generate:Archive": "like",
}

RELEASED_PLUGIN_ITEMS = {
    "backends": """scan backtrack permutation branch-and-bound bitset simd colour-split cuda
        frontier construct cp-sat python-constraint sat""",
    "puzzles": """queens rooks bishops kings knights amazons semiqueens nightriders chess domination
        peaceable no-three-in-line dominoes pentominoes""",
    "writers": """board columns pairs jsonl fen svg png heatmap sheet puzzle toml regions puzzlink
        dimacs opb minizinc dlx""",
    "readers": "akari blocked-queens fen puzzlink regions toml",
}

SEARCH_OPTIONS = "--backend --jobs --time-limit --json --output -o --verbose"
RELEASED_OPTIONS = {
    "solve": f"""{SEARCH_OPTIONS} --format -f --all --limit --distinct --symmetry --sample --seed
        --why""",
    "count": f"""{SEARCH_OPTIONS} --distinct --symmetry --by-pieces --estimate --checkpoint
        --cluster --audit --units""",
    "optimum": SEARCH_OPTIONS,
    "unique": f"{SEARCH_OPTIONS} --picture --suggest --changes --mended --against",
    "verify": "--solution --picture --json",
    "check": "--backend --jobs --time-limit --json",
    "judge": """--stdin --function --saved --each --expect --ordered --read --total --ignore
        --encoding --time-limit --output-limit --reference-limit --details --format""",
    "fuzz": "--backend --problems --seed --save",
    "trace": "--backend --first --events --format",
    "generate": "--count --difficulty --seed",
    "export": "--format --reaching",
    "checkpoint": "--csv --forget-doubted",
    "list": "--json",
}

PUBLIC_SUBMODULES = [
    "cli",
    "events",
    "formats",
    "hooks",
    "loading",
    "picture",
    "sizes",
    "testing",
    "units",
    "util",
]
PUBLIC_MODULES = {
    name: import_module(name)
    for name in ("placewise", *(f"placewise.{submodule}" for submodule in PUBLIC_SUBMODULES))
}


def list_parameters(function):
    parameters = inspect.signature(function, annotation_format=Format.STRING).parameters
    return [name for name in parameters if name != "self"]


def has_member(owner, name):
    annotations = get_annotations(owner, format=Format.STRING)
    return hasattr(owner, name) or name in (
        *annotations,
        *vars(owner).get("__static_attributes__", ()),
    )


def check_entry(owner, name, expected_parameters, is_exact):
    assert has_member(owner, name), name
    if expected_parameters is not None:
        parameters = list_parameters(getattr(owner, name))
        length = None if is_exact else len(expected_parameters)
        assert parameters[:length] == expected_parameters, name


@pytest.mark.parametrize("owner_path", RELEASED_NAMES)
def test_released_python_names_exist(owner_path):
    for entry in RELEASED_NAMES[owner_path].split():
        name, *parameters = re.findall(r"\w+", entry)
        check_entry(resolve_name(owner_path), name, parameters or None, is_exact=False)


@pytest.mark.parametrize("category", RELEASED_PLUGIN_ITEMS)
def test_released_plugin_items_are_registered(category):
    assert set(RELEASED_PLUGIN_ITEMS[category].split()) <= getattr(pw.Registry(), category).keys()


@pytest.mark.parametrize("name", RELEASED_OPTIONS)
def test_released_commands_keep_their_options(name):
    command = command_group.get_command(click.Context(command_group), name)
    options = {option for parameter in command.params for option in parameter.opts}
    assert set(RELEASED_OPTIONS[name].split()) <= options


@pytest.mark.parametrize("module_name", PUBLIC_MODULES)
def test_every_public_name_is_in_the_manual(module_name):
    pages = ("plugin-api", "python", "puzzles", "pictures", "trace")
    text = "".join((ROOT / "docs" / f"{page}.md").read_text("utf-8") for page in pages)
    code_words = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", text))))
    assert set(PUBLIC_MODULES[module_name].__all__) - code_words == set()


def test_reference_signatures_match_the_code():
    owners = {name: module for module in PUBLIC_MODULES.values() for name in module.__all__}
    text = (ROOT / "docs" / "plugin-api.md").read_text("utf-8")
    entries = re.findall(r"`(?:(\w+)\.)?(\w+)(\(.*?\))?`", text)
    checked_count = 0
    for class_name, name, signature in entries:
        if module := owners.get(class_name or name):
            owner = getattr(module, class_name) if class_name else module
            parameters = re.findall(r"[( *](\w+)(?=[=,)])", signature) if signature else None
            check_entry(owner, name, parameters, is_exact=True)
            checked_count += 1
    assert checked_count > 150


def iter_core_references(tree):
    """Yield (module, name) for each import from the core, and each attribute of a core module."""
    module_by_alias = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            module_by_alias |= {alias.asname or alias.name: alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                if (path := f"{node.module}.{alias.name}") in PUBLIC_MODULES:
                    module_by_alias[alias.asname or alias.name] = path
                else:
                    yield node.module, alias.name
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            yield module_by_alias.get(node.value.id, ""), node.attr


def test_bundled_plugins_use_only_public_names():
    references = {
        (module, name)
        for path in (ROOT / "plugins").rglob("*.py")
        for module, name in iter_core_references(ast.parse(path.read_text("utf-8")))
        if module.partition(".")[0] == "placewise"
    }
    public = {(path, name) for path, module in PUBLIC_MODULES.items() for name in module.__all__}
    assert len(references) > 100
    assert references - public == set()
