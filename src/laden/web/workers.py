"""A host's plans and uploads run in other processes, under caps, so that one table cannot slow the rest."""

import asyncio
import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from copy import copy
from functools import lru_cache
from multiprocessing.connection import wait

from laden.model.capped import cap_memory
from laden.model.errors import Refused
from laden.table import Table
from laden.web import routes
from laden.web.links import Tokens
from laden.web.shown_plans import ShownPlan
from laden.web.visits import Reply, Venue, Visit

_WORKERS, _SECONDS = 2, 45
_table = lru_cache(4)(Table.open)


class Workers:
    """They start when they are first wanted, and again after one has been stopped by a cap."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def stop(self) -> None:
        """Whatever they were doing is dropped."""
        for worker in multiprocessing.active_children():
            worker.kill()
        if self._pool:
            self._pool.shutdown()

    async def answer(self, visit: Visit) -> Reply:
        """The answer to a visit, as a trial: nothing changes."""
        spawn, errand = multiprocessing.get_context("spawn"), copy(visit)
        self._pool = pool = self._pool or ProcessPoolExecutor(_WORKERS, spawn, _prepare)
        del errand.venue
        try:
            reply, visit.plans = await asyncio.wrap_future(
                pool.submit(_answer, errand, visit.venue.table.keeper.path)
            )
        except (BrokenExecutor, MemoryError):
            self._pool = None if self._pool is pool else self._pool
            pool.shutdown(wait=False)
            return routes.refusal(Refused("That takes more time or memory than this host allows."), visit)
        return reply


def _prepare() -> None:
    def end_with_the_host() -> None:
        wait([parent.sentinel] if (parent := multiprocessing.parent_process()) else [])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_the_host, daemon=True).start()
    with suppress(AttributeError):  # not on Windows
        os.nice(10)
    cap_memory()


def _answer(visit: Visit, path: str) -> tuple[Reply, dict[str, ShownPlan]]:
    visit.venue, visit.is_trial = Venue(_table(path), Tokens()), True
    (alarm := threading.Timer(_SECONDS, os._exit, [1])).start()
    try:
        return routes.answered((routes.THINKING | routes.EDITING)[visit.path], visit), visit.plans
    finally:
        alarm.cancel()
