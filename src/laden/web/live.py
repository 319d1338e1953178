"""Keeping every open page up to date, whoever changed the party and however."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from laden.edits.change import Change
from laden.engine.report import Report
from laden.model.errors import LadenError
from laden.store.disk import ages
from laden.table import Table
from laden.web.board import Board, render
from laden.web.retries import Retries
from laden.web.visits import MENDING

T = TypeVar("T")
_PULSE = 4
"""Seconds between signs of life, so that a page can tell when the server has gone."""
_SAVING = 0.3


class Feed:
    """What one side of the screen sees: the last good `board`, and the `news` of how it came about."""

    def __init__(self, table: Table, player: bool) -> None:
        self.table, self.player, self.board, self.news = (
            table.acting(player=player),
            player,
            Board(None, ""),
            "",
        )

    def redraw(self, report: Report | None, trouble: str, twin: Board | None = None) -> bool:
        """Says whether anything has changed. A `twin` that shows the same is not drawn again."""
        before = self.board.report
        is_same = report is before or (
            report and before and (report.party, report.rules) == (before.party, before.rules)
        )
        if is_same and trouble == self.board.trouble:
            return False
        self.news = self._news(Change((), before, report)) if before and report and not is_same else ""
        is_twin = twin and (twin.report is report and twin.trouble == trouble)
        self.board = twin if twin and is_twin else Board(report, trouble, self.board)
        return True

    def _news(self, change: Change) -> str:
        said, who, now = "The party has changed.", "", ""
        with suppress(LadenError):
            now = self.table.stamp
            if latest := self.table.desk.latest():
                verb = "Undone: " if latest.undone else "Redone: " if latest.redone_by else ""
                said, who = verb + latest.what, latest.undone_by or latest.redone_by or latest.who
        if change.before.party == change.party:
            said, who = "The rules have changed.", ""
        changed = change.before.party != change.party or change.touched()
        return render("news", said=[said], who=who, change=change, stamp=now, number=0) if changed else ""


class Live:
    """`feeds` has the game master's under True, and the players' under False."""

    def __init__(self, table: Table) -> None:
        self.table, self.feeds = table, {master: Feed(table, not master) for master in (True, False)}
        # One thread, so that edits land in the order they came, and each is drawn before the next is made.
        self._writer = ThreadPoolExecutor(1, "writer")
        self._changed, self._ages = asyncio.Event(), list[object]()
        self.retries, self.last_used = Retries(), time.monotonic()
        self._redraw()

    async def write(self, work: Callable[[], T]) -> T:
        """Do something that may change the party, and tell every page what came of it."""

        def run() -> T:
            try:
                return work()
            finally:
                if self._redraw():
                    loop.call_soon_threadsafe(self._wake)

        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._writer, run)

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _redraw(self) -> bool:
        master, players, keeper = self.feeds[True], self.feeds[False], self.table.keeper
        self._ages = self._files_ages()  # before reading, so that a change in between is still noticed
        try:
            report: Report | None = keeper.read().report
            trouble = ""
        except LadenError as error:
            is_gone = self._is_gone(wait=bool(master.board.report))
            report, trouble = (None, "") if is_gone else (master.board.report, str(error))
        has_changed = master.redraw(report, trouble)
        return (
            players.redraw(report and keeper.screen(report).known, trouble and MENDING, master.board)
            or has_changed
        )

    def _is_gone(self, wait: bool) -> bool:
        """Some editors save a file by deleting it first."""
        if wait and not os.path.lexists(self.table.keeper.path):
            time.sleep(_SAVING)
        return not os.path.lexists(self.table.keeper.path)

    async def look(self) -> None:
        """Tell every page if the party file or its rules have been changed from outside."""
        if self._files_ages() != self._ages or self.feeds[True].board.trouble:
            await self.write(lambda: None)

    def _files_ages(self) -> list[object]:
        report = self.feeds[True].board.report
        return ages([self.table.keeper.path, *(report.rules.sources if report else ())])

    async def events(
        self, feed: Feed, seen: str, is_welcome: Callable[[], bool]
    ) -> AsyncIterator[dict[str, str]]:
        """What a page that shows the board `seen` must swap, now and after each change, while it may."""
        shown, news = feed.board if seen == feed.board.stamp else None, feed.news
        loop = asyncio.get_running_loop()
        pulse_at = loop.time() + _PULSE  # it keeps time, whatever goes on that this page is not told of
        while is_welcome():
            self.last_used = time.monotonic()
            changed, board = self._changed, feed.board
            if board is not shown:
                fresh = feed.news if feed.news is not news else ""
                yield {"id": board.stamp, "data": board.since(shown) + fresh}
                shown, news = board, fresh or news
            try:
                async with asyncio.timeout_at(pulse_at):
                    await changed.wait()
            except TimeoutError:
                yield {"event": "pulse", "data": "."}
                pulse_at = loop.time() + _PULSE
