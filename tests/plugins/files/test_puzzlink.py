"""Star Battle and Akari, as text and in the formats of puzz.link."""

import re
from random import Random

import pytest

import placewise as pw
from placewise.formats import read_solution
from placewise_files.akari import match_akari
from support.puzzle_files import (
    AKARI,
    AKARI_URL,
    INPUT_DIRECTORY,
    export_problem,
    get_error_message,
    get_regions,
    load_dataset,
)


@pytest.mark.parametrize(("name", "symbol"), [("star-battle", "x"), ("akari", "o")])
def test_published_solutions_are_valid_and_need_every_piece(shared_data, name, symbol):
    for entry in load_dataset(shared_data, name):
        problem = pw.parse(entry["puzzle"])
        assert pw.verify(problem, entry["solution"]) == [], entry["id"]
        assert pw.verify(problem, entry["solution"].replace(symbol, "-", 1)), entry["id"]


@pytest.mark.parametrize("name", ["star-battle", "akari"])
def test_published_solution_is_unique_in_a_sample(shared_data, name):
    entries = load_dataset(shared_data, name)
    small_entries = [entry for entry in entries if int(entry["puzzle"].split()[1]) <= 10]
    assert len(small_entries) >= 5
    for entry in small_entries[:5]:
        problem = pw.parse(entry["puzzle"])
        published = read_solution(problem, pw.Source("solution", entry["solution"]))
        assert list(pw.solutions(problem, backend="cp-sat")) == [published]


def test_published_puzzles_round_trip(shared_data):
    for entry in load_dataset(shared_data, "akari"):
        problem = pw.parse(entry["puzzle"])
        assert pw.puzzle(export_problem("puzzlink", problem).strip()) == problem
    for entry in load_dataset(shared_data, "star-battle"):
        problem = pw.parse(entry["puzzle"])
        for name in ("regions", "puzzlink")[: 1 if problem.board.holes else 2]:
            reloaded = pw.parse(export_problem(name, problem))
            assert (reloaded.board, reloaded.rules[0]) == (problem.board, problem.rules[0])
            assert get_regions(reloaded) == get_regions(problem)


def test_urls_round_trip_and_answers_have_the_expected_violations(shared_data):
    expected_patterns = {
        "starAround": "attacks",
        "bkStarGt": "region . holds 2",
        "bkStarLt": "region . holds 0",
        "lnStarNe": "row . holds",
        "nmAkariNe": "the space around",
        "akariDup": "attacks",
        "ceDark": "neither occupied",
    }
    for entry in load_dataset(shared_data, "puzzlink").values():
        problem = pw.puzzle(entry["url"])
        assert export_problem("puzzlink", problem) == entry["url"] + "\n"
        for answer in entry["boards"]:
            for text in (answer["pzprv3"], answer["pzprv3"].replace("/", "\n")):
                assert export_problem("puzzlink", pw.parse(text)) == entry["url"] + "\n"
                messages = "\n".join(violation.message for violation in pw.verify(problem, text))
                if answer["fault"]:
                    assert re.search(expected_patterns[answer["fault"]], messages)
                else:
                    assert not messages


@pytest.mark.parametrize(
    "text",
    [
        AKARI,
        "3 4\n" + AKARI,
        "Akari no. 5\n\n3x4\n" + AKARI.replace(" ", ",") + "\nby a setter",
        "..1.\n#...\n..0.",
        "https://puzz.link/p?lightup/4/3/h6.ka",
        "Try this: <http://pzv.jp/p.html?akari_play/4/3/h6.k5/>",
        "[InternetShortcut]\nURL=https://puzz.link/p?lightup%2F4%2F3%2Fh6.ka",
        "pzprv3\nlightup\n3\n4\n. # 1 .\n- + . .\n. . 0 .\n",
    ],
)
def test_every_form_gives_the_same_akari(text):
    problem = pw.parse(text)
    assert problem.board.shape == (3, 4)
    assert match_akari(problem) == {(0, 2): 1, (1, 0): None, (2, 2): 0}


def test_akari_with_an_extra_rule_has_no_url():
    for rule in (pw.Given("a1"), pw.Among(1, cells="a1 b1"), pw.Among(0, cells="b3 d3 c2")):
        with pytest.raises(pw.BadInput, match="needs a region grid, a Star Battle or an Akari"):
            export_problem("puzzlink", pw.parse(AKARI).with_rules(rule))


def test_large_akari_round_trips():
    rng = Random(1)
    rows = [rng.choices("-x012", [20, 2, 1, 1, 1], k=100) for _ in range(100)]
    problem = pw.parse("100 100\n" + "\n".join(map(" ".join, rows)))
    assert problem.board.area == sum(row.count("-") for row in rows)
    assert pw.parse(export_problem("puzzlink", problem)) == problem


@pytest.mark.parametrize(
    "text",
    [
        *((INPUT_DIRECTORY / f"{name}-url.txt").read_text() for name in ("query", "duplicate")),
        (INPUT_DIRECTORY / "kanpen-url.txt").read_text(),
        "http://www.kanpen.net/bijutsukan.html?pzpr=/2/2/gc",
        "https://puzz.link/p?type=editor&pzprv3/lightup/2/2/%23%202%20/.%20.%20/history%3A%7B",
        "pzprv3\nlightup\n2\n2\n. 2\n. .\n. -\n. .\ninfo:{\n}\n",
    ],
)
def test_url_forms_give_the_same_akari(text):
    assert pw.parse(text) == pw.puzzle(AKARI_URL)


def test_kanpen_url_has_height_first_and_5_for_a_plain_wall():
    problem = pw.puzzle("http://www.kanpen.net/bijutsukan.html?problem=2/3/._._5_/1_._._/")
    assert problem.board.shape == (2, 3)
    assert match_akari(problem) == {(0, 2): None, (1, 0): 1}


@pytest.mark.parametrize(
    "text",
    [
        "https://puzz.link/p?akari/v:/2/2/gc",
        "https://puzz.link/p?type=player&akari/v:Mirror-2/2/2/gc",
        "https://puzz.link/p?v:/pzprv3/lightup/2/2/.%202%20/.%20.%20/",
        "v:\npzprv3\nlightup\n2\n2\n. 2\n. .\n",
    ],
)
def test_variant_flag_is_rejected(text):
    assert "the v: flag" in get_error_message(text)
