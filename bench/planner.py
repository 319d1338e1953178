"""The planner against the textbook model on CP-SAT and on HiGHS."""

import gc
import json
import math
import statistics
import subprocess
import sys
import time
from functools import partial
from itertools import chain, product
from pathlib import Path
from unittest.mock import patch

from bench import parties
from bench.measuring import LADEN, goal, heading, megabytes, percentile_95, process, seconds
from laden import Balance, Budget, Lift, Lighten, Loot, Refused, Rescue, Table, load_rules, shipped_games
from laden.engine import allowances
from laden.planner.exact.highs import Program

_LIMITS = {"table": 10, "expedition": 10, "caravan": 20}
_SEEDS = 10
_QUESTIONS = ("balance", "loot", "lighten", "rescue", "shared rescue", "lift")
_RUNS = 3
"""Each set of problems is drawn from so many seeds, since one hard problem can set a percentile."""
_WITHIN_MS = {"table": 30, "expedition": 100, "caravan": 500}
_TEXTBOOK = str(Path(__file__).with_name("textbook.py"))
_CASES = list(product(parties.FAMILIES, ("balance", "loot")))


def _laden(facts, limit=5):
    """The time, the status and the figures for value and tiers, through the library."""
    table = Table.from_text(parties.party_text(facts))
    question = Balance("ground") if facts["up_to"] is None else Loot(facts["up_to"], repack=True)
    gc.collect()  # what making up the party left behind
    start = time.perf_counter()
    plan = table.plan(question, limit)
    took, scale = time.perf_counter() - start, 1 if facts["lot"] else parties.PER_POUND
    figures = [
        each.figure * (scale if each.goal == "value left" else 1)
        for each in plan.goals
        if each.goal in ("value left", "worst tier", "sum of tiers")
    ]
    return took, plan.status, figures or None


def _textbook(solver, limit):
    """A run that is not done at the limit counts as the limit, which flatters it."""
    start = time.perf_counter()
    try:
        line = [sys.executable, _TEXTBOOK, "facts.json", solver, str(limit)]
        found = json.loads(subprocess.check_output(line, timeout=limit + 5))
    except subprocess.TimeoutExpired:
        found = {"goals": None, "proven": False}
    unfinished = {"seconds": limit, "process": limit}
    return found | ({"process": time.perf_counter() - start} if found["proven"] else unfinished)


def _asked(text, question):
    """Milliseconds until value and tiers are proven, or infinity after 2 s; and whether HiGHS was needed."""
    table = Table.from_text(text)
    gc.collect()
    with patch.object(Program, "minimise", autospec=True, side_effect=Program.minimise) as solver:
        start = time.perf_counter()
        try:
            is_proven = table.plan(question, 2).status != "good"
        except Refused:
            is_proven = False
        return 1000 * (time.perf_counter() - start) if is_proven else float("inf"), solver.called


def made_up(size, seed, heavy):
    for (family, question), n in product(_CASES, range(_SEEDS)):
        if (family == "heavy") == heavy:
            facts = parties.problem(question, family, size, seed + 1 + n)
            asked = Balance("ground") if question == "balance" else Loot(facts["up_to"], repack=True)
            yield parties.party_text(facts), asked


def from_catalogues(size, seed, question):
    for game, n in product(shipped_games(), range(3)):
        text, heaviest = parties.adventurers(game, parties.SIZES[size][0], seed + n)
        asked = {"balance": Balance(), "loot": Loot(), "lighten": Lighten(heaviest), "rescue": Rescue("C0")}
        if question in asked:
            yield text, asked[question]
        elif question == "lift":
            yield _lift(text)
        elif "body" in load_rules(game).file.traits:
            yield _shared_rescue(text)


def _most(standing):
    return standing.limits[allowances.top(standing)]


def _lift(text):
    """Two lift a statue that takes half of the room which their gear now has."""
    table = Table.from_text(text)
    lifters = table.show().carriers[:2]
    table.add("ground", "colossus", weight=round(sum(_most(each) - each.load / 2 for each in lifters)))
    return table.text, Lift("colossus", tuple(each.name for each in lifters))


def _shared_rescue(text):
    """The fallen is a little too heavy for the strongest."""
    strongest = max(map(_most, Table.from_text(text).show().carriers))
    return text, Rescue("C0", body=math.ceil(strongest * 1.1))


def run(options):
    _laden(parties.problem("loot", "heavy", "table", 0))  # so that imports are not timed
    Program().minimise({}, [], Budget(1))
    _against_textbook(options.seed)
    heading(f"Time until value and tiers are proven, over {_RUNS} seeds")
    for size in parties.SIZES:
        makers = {"made up": partial(made_up, heavy=False), "heavy": partial(made_up, heavy=True)}
        makers |= {each: partial(from_catalogues, question=each) for each in _QUESTIONS}
        for name, make in makers.items():
            problems = chain.from_iterable(make(size, options.seed + 100 * run) for run in range(_RUNS))
            times, solved = zip(*(_asked(*each) for each in problems), strict=True)
            proven = sum(each < float("inf") for each in times)
            what = f"{size}, {name}: {proven}/{len(times)} in 2 s, {sum(solved)} with HiGHS"
            print(f"{what}, median {statistics.median(times):.0f} ms")
            goal("  at the 95th percentile", percentile_95(times), "ms", most=_WITHIN_MS[size])
    Path("party.toml").write_text(parties.adventurers("dnd5e-variant", 300, options.seed, bags=1)[0])
    memory = max(megabytes(LADEN, "plan", *each) for each in (["rescue", "C0"], ["loot"], ["balance"]))
    goal("peak memory of a command, with 300 carriers who each have a bag of holding", memory, "MB", most=150)


def _against_textbook(seed):
    heading("The planner against the textbook model, in seconds (? marks what is not proven)")
    print(f"{'':32}{'Laden':>10} {'CP-SAT':>9} {'HiGHS':>9} {'command':>9} {'process':>9}")
    library, command, worse = [], [], 0
    for size, (family, question) in product(parties.SIZES, _CASES):
        facts = parties.problem(question, family, size, seed)
        Path("facts.json").write_text(json.dumps(facts))
        Path("party.toml").write_text(parties.party_text(facts))
        asked = (
            ["--from", "ground"] if facts["up_to"] is None else ["--up-to", str(facts["up_to"]), "--repack"]
        )
        line = [LADEN, "plan", question, *asked, "--json"]
        took, status, figures = _laden(facts)
        rivals = [_textbook(solver, _LIMITS[size]) for solver in ("cpsat", "highs")]
        whole = seconds(lambda line=line: process(*line))
        # Where Laden proves nothing either, it has saved no time.
        library.append(1 if status == "good" else min(each["seconds"] for each in rivals) / took)
        command.append(1 if status == "good" else rivals[0]["process"] / whole)
        beaten = any(each["goals"] and (not figures or each["goals"] < figures) for each in rivals)
        # A proven answer that differs from another would mean that the two models are not the same.
        assert all(each["goals"] == figures for each in rivals if each["proven"] and status != "good"), facts
        worse += beaten
        cells = [(took, status != "good"), *((each["seconds"], each["proven"]) for each in rivals)]
        cells += [(whole, True), (rivals[0]["process"], True)]
        row = "".join(f"{figure:9.3f}{' ' if sure else '?'}" for figure, sure in cells)
        print(f"{f'{size} {family} {question}':33}{row}{' WORSE' * beaten}", flush=True)
    goal("answers that are worse than either solver's", worse, most=0)
    goal("library: median speed-up on the better solver", statistics.median(library), "×", least=100)
    goal(
        "command: geometric mean speed-up on a CP-SAT process",
        statistics.geometric_mean(command),
        "×",
        least=10,
    )
    goal("command: least speed-up on a CP-SAT process", min(command), "×", least=2)
