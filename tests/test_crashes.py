"""Writers are killed at random moments while the page and commands edit the same party."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

from parties import held
from serving import served

from laden import Join, Source, Table

KILLS = int(os.environ.get("KILLS", 15))
# It spends its whole life editing, so a kill lands inside a write, or in the wait for the lock.
VICTIM = """
import itertools, sys
from laden.table import Table
table = Table.open()
table.show()
print(flush=True)
for _ in itertools.count():
    table.add("ground", "harp")
    print(flush=True)
"""


def test_no_acknowledged_edit_is_lost():
    table, random, done = Table.new("mazes-and-minotaurs", "party.toml"), Random(0), threading.Event()

    def repeat(edit):
        made = 0
        while not done.wait(0.05) or not made:
            edit()
            made += 1
        return made

    with served() as server, server.client() as client, ThreadPoolExecutor() as pool:
        form, command = (
            {"who": "ground", "things": "gem"},
            [sys.executable, "-m", "laden", "add", "ground", "bow"],
        )
        page = pool.submit(repeat, lambda: client.post("/do/add", data=form).raise_for_status())
        terminal = pool.submit(repeat, lambda: subprocess.run(command, check=True, capture_output=True))
        try:
            harps = 0
            for _ in range(KILLS):
                with subprocess.Popen([sys.executable, "-c", VICTIM], stdout=subprocess.PIPE) as victim:
                    victim.stdout.readline()
                    time.sleep(random.uniform(0, 0.08))
                    victim.kill()
                    acknowledged = victim.stdout.read().count(b"\n")
                # The edit that was under way has landed whole, or not at all.
                before, harps = harps, held(table, "ground").get("harp", 0)
                assert harps - before in (acknowledged, acknowledged + 1)
        finally:
            done.set()
        assert (page.result(), terminal.result()) == (
            held(table, "ground")["gem"],
            held(table, "ground")["bow"],
        )
    assert table.undo()


# Each round ends with the names as they were, so the rounds can go on for ever.
ROUND = """
table.import_files(Source("hoard.txt", b"90 gp, 7 sp, 2 rubies (50 gp each)"))
table.give("ground", "Bo", "rubies", hold=True)
table.sell("party", "treasure")
table.split()
table.buy("everyone", "2 rations")
table.pay("Ann", "3 gp 4 sp", to="Bo")
table.unload()
table.reclaim()
table.rename("Bo", "Cy")
table.camp(2)
table.rename("Cy", "Bo")
table.add("Ann", "crowbar")
table.exchange()
table.undo(next(each.id for each in table.log() if "gains crowbar" in each.what))
table.pay("everyone", "80 gp")
""".split("\n")[1:-1]
CAMPAIGNER = f"""
import itertools, sys
from laden import Source, Table
table, steps = Table.open(), {ROUND}
table.show()
print(flush=True)
for number in itertools.count(int(sys.argv[1])):
    exec(steps[number % len(steps)])
    print(flush=True)
"""


def test_a_campaigns_edits_land_whole_and_under_their_own_words():
    """The killed writer's party is always one that an undisturbed twin has, at the same step or the next."""
    table, twin, random = Table.new("dnd5e", "party.toml"), Table.new("dnd5e"), Random(0)
    for each in (table, twin):
        each.apply([Join(name, {"strength": 30}) for name in ("Ann", "Bo")])
    done = 0

    def follow(steps):
        nonlocal done
        for _ in range(steps):
            exec(ROUND[done % len(ROUND)], {"table": twin, "Source": Source})
            done += 1

    for _ in range(KILLS):
        with subprocess.Popen(
            [sys.executable, "-c", CAMPAIGNER, str(done)], stdout=subprocess.PIPE
        ) as victim:
            victim.stdout.readline()
            time.sleep(random.uniform(0, 0.15))
            victim.kill()
            follow(victim.stdout.read().count(b"\n"))
        if table.text != twin.text:
            follow(1)
        assert table.text == twin.text
        assert [each.what for each in table.log(1)] == [each.what for each in twin.log(1)]
    assert done
