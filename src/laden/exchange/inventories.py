"""Inventories in rows and columns: which rows are things, whose they are, and what they are in."""

import re
from collections import Counter, defaultdict

from msgspec.structs import replace

from laden.exchange import cells
from laden.exchange.columns import Columns, heading, headings
from laden.exchange.grids import MOST_CELLS, Bold, Grid
from laden.exchange.inventory_rows import Row, Rows
from laden.exchange.sheets import Sheet, check_depth
from laden.model import maxima
from laden.model.decoder import Problems
from laden.model.errors import BadInput, listed, quoted
from laden.model.party import Party, Thing
from laden.reader.doubts import SKIP, Doubts
from laden.reader.likeness import Names
from laden.rules.names import fold

FOOTER = re.compile(
    r"(?i)(grand |sub-? ?)?(total|sum)s?( \w+){0,2}( \(.*\))?:?"
    r"|(weight |current )?(carried|load|encumbrance|weight)( weight)?:?"
    r"|(max\w* |carry\w* |remaining )+(capacity|weight|load)\W*|capacity:?"
)
_NOBODY = re.compile(r"(?i)(the )?(party|group)( \w+)?|shared|unclaimed|unassigned|nobody|everyone|all")


def holder_in(title: str, party: Party) -> str:
    """The one holder that a heading names: `Kael`, `Kael's pack`, `Carried by Kael`. Or nothing."""
    text = " ".join(re.findall(r"[\w']+", title.casefold().replace("’", "'")))
    found = []
    for each in party.members:
        words = [word for word in re.findall(r"[\w']+", each.name.casefold()) if word != "the"]
        if words and each is not party.ground:
            whole, first = re.escape(" ".join(words)), re.escape(words[0])
            if re.search(rf"\b{whole}\b|^{first}$|\b{first}'s\b|\bby {first}$", text):
                found.append(each.name)
    return found[0] if len(found) == 1 and text.count(" ") < 6 else ""


def read(grid: Grid, names: Names, party: Party, doubts: Doubts, usual: str = "") -> list[Sheet] | None:
    """None if no row is a header. What has no owner is the `usual` holder's."""
    if len(grid.rows) > maxima.ENTRIES * 2:
        raise BadInput(f"A party may have at most {maxima.ENTRIES:,} entries.")
    scores = [headings(row) for row in grid.rows[:50]]
    if not (any(scores) or (grid.is_in_note and _is_inventory(grid, names, doubts))):
        return None
    start = 0 if grid.is_in_note else scores.index(max(scores))
    return _Inventory(grid, start, names, party, doubts).sheets(usual)


def _is_inventory(grid: Grid, names: Names, doubts: Doubts) -> bool:
    """For a table with no column that is called a thing. It is asked about if it names any."""
    rules, (header, *rows) = names.rules, grid.rows
    known = {heading(str(cell))[0] for cell in header}
    if known & {"qty", "weight", "value"} or any(rules.find(str(cell)) in rules.coins for cell in header):
        return True
    if not any(
        rules.find(str(cell)) or re.search(r"\d ?[cgeps]p\b", str(cell)) for row in rows for cell in row
    ):
        return False
    about = " | ".join(map(str, header))[:60]
    question = (
        f"Is the first column of the table {quoted(about)} things that are held, or is the table to skip?"
    )
    return doubts.choose(about, question, "things", SKIP) == "things"


class _Inventory:
    def __init__(self, grid: Grid, start: int, names: Names, party: Party, doubts: Doubts) -> None:
        self.rules, self.party, self.doubts, self.separator = names.rules, party, doubts, grid.separator
        self.header, self.notes, self.problems = grid.rows[start], list[str](), Problems()
        if (width := len(self.header)) * len(grid.rows) > MOST_CELLS:
            raise BadInput(f"A table may span at most {MOST_CELLS:,} cells. Is there a stray one far away?")
        self.numbered = [
            (n, row if len(row) >= width else row + [""] * (width - len(row)))
            for n, row in enumerate(grid.rows[start + 1 :], start + 2)
            if any(row) and "".join(map(str, row)).strip()
        ]
        rows = [row for _, row in self.numbered]
        self.columns = Columns(self.header, rows, self.rules, doubts)
        self.rows = Rows(self.columns, rows, grid.separator, names, doubts)
        self._carriers = {each.name.casefold() for each in party.carriers}
        self._has_plain_names = any(not isinstance(row[0], Bold) for row in rows[:100])
        if self.columns.skipped:
            self.notes.append(f"Skipped the column {listed(self.columns.skipped)}: Laden has no use for it.")

    def sheets(self, usual: str) -> list[Sheet]:
        sheets: dict[str, Sheet] = {}
        found: dict[str, list[tuple[int, Thing, str]]] = defaultdict(list)
        text, runs_on, who = self.rows.text, self._owners_run_on(), usual
        for number, row in self.numbered:
            name = text(row, "item")
            name = "" if len(name) < 5 and cells.is_blank(name) and not self.rows.is_export else name
            if why := self._why_skipped(row, name):
                self.notes.append(f"Skipped row {number}{f', {quoted(name)}' * bool(name)}: {why}.")
                continue
            named, container = self._whereabouts(row)
            if self._is_subheading(row, name):
                usual = "" if _NOBODY.fullmatch(name) else holder_in(name, self.party) or usual
                self.notes.append(f"Took row {number}, {quoted(name)}, for a heading.")
                continue
            who = named or (who if runs_on else usual)
            try:
                if len(row) > len(self.header) and "".join(map(str, row[len(self.header) :])).strip():
                    raise BadInput(
                        f"It has more cells than the header. Is there a stray {quoted(self.separator)}?"
                    )
                sheet = sheets.get(key := who.casefold()) or sheets.setdefault(key, Sheet(who))
                _describe(sheet, about := text(row, "about holder"))
                things = self.rows.coins(row) if self.columns.coins else []
                if several := self.rows.several(row, name):
                    things += several
                elif name and (thing := self.rows.thing(row, name)):
                    things.append(thing)
                found[key] += [(number, each, container) for each in things]
                if not (things or about):
                    self.notes.append(
                        f"Skipped row {number}: {'its quantity is 0' if name else 'it names no item'}."
                    )
            except BadInput as error:
                for problem in error.problems:
                    self.problems.add(f"row {number}", problem)
        for key, entries in found.items():
            is_flat = not any(container for _, _, container in entries)
            sheets[key].things = [thing for _, thing, _ in entries] if is_flat else self.nested(entries)
        self.problems.refuse()
        return [*(sheet for sheet in sheets.values() if sheet.things or sheet.role), Sheet(notes=self.notes)]

    def _why_skipped(self, row: Row, name: str) -> str:
        if row == self.header:
            return "it is a heading"
        if self.rows.is_export and name:
            return ""
        first = name or next(str(cell).strip() for cell in row if str(cell).strip())
        if FOOTER.fullmatch(first):
            return "it is a total"
        return "it is sold, used up or struck out" * self.rows.is_gone(row)

    def _is_subheading(self, row: Row, name: str) -> bool:
        """A row with nothing in it but a holder's name, or a word in bold that is no listed thing."""
        if (
            len(row) < 2
            or self.rows.is_export
            or (row.count("") < len(row) - 1 and row[1:] != self.header[1:])
        ):
            return False
        is_title = isinstance(row[0], Bold) and self._has_plain_names and not self.rows.is_listed(name)
        return is_title or (bool(name) and name.casefold() in self._carriers)

    def _whereabouts(self, row: Row) -> tuple[str, str]:
        """Who has a row's things, and in what. A `Location` may be either."""
        who, container = self.rows.text(row, "who"), self.rows.text(row, "container")
        if where := self.rows.text(row, "where"):
            if self.rules.find(where) and self.rules.items[self.rules.find(where) or ""].is_container:
                container = container or where
            elif not (who or cells.is_blank(where)):
                who = holder_in(where, self.party)
                if not who:
                    self.doubts.assume(
                        f"{quoted(where)} is no holder or container here, so it is passed over."
                    )
        is_nobody = not self.rows.is_export and who and (cells.is_blank(who) or _NOBODY.fullmatch(who))
        return "" if is_nobody else who, "" if cells.is_blank(container) else container

    def _owners_run_on(self) -> bool:
        """Some sheets name each owner once, on the left, for all the rows below."""
        at = self.columns.at
        if self.rows.is_export or at.get("who", len(self.header)) > at.get("item", -1):
            return False
        owners = [self.rows.text(row, "who") for _, row in self.numbered]
        counts = Counter(owners)
        if not (counts.pop("", 0) and owners[0] and max(counts.values()) == 1):
            return False
        question = "Is a row with no owner the one's above it, or nobody's?"
        return self.doubts.choose("rows with no owner", question, "above", "nobody") == "above"

    def nested(self, entries: list[tuple[int, Thing, str]]) -> list[Thing]:
        """One holder's rows as a tree. `sack #2` is their second row called sack."""
        rows_called: dict[str, list[int]] = defaultdict(list)
        for index, (_, thing, _) in enumerate(entries):
            rows_called[fold(thing.item)].append(index)
        inside: dict[int | None, list[int]] = defaultdict(list)
        for index, (number, _, container) in enumerate(entries):  # containers with no row join the list
            parent = None
            if container:
                match = re.fullmatch(r"(.+) #([1-9]\d{0,5})", container, re.DOTALL)
                name, nth = (match[1], int(match[2])) if match else (container, 0)
                twins = rows_called[fold(self.rules.find(name) or name)]
                if not twins and (listed_as := self.rules.find(name)):
                    twins.append(len(entries))
                    entries.append((number, Thing(listed_as), ""))
                    self.notes.append(f"Added the {listed_as} that row {number} names as its container.")
                if len(twins) < max(nth, 1) or (len(twins) > 1 and not nth):
                    why = (
                        f'say which, as in "{name} #2"'
                        if twins
                        else "give it a row of its own, with a weight"
                    )
                    self.problems.add(
                        f"row {number}",
                        f"There are {len(twins) or 'no'} containers called {quoted(name)}; {why}.",
                    )
                else:
                    parent = twins[max(nth, 1) - 1]
            inside[parent].append(index)

        def contents(parent: int | None, depth: int) -> list[Thing]:
            things = []
            for index in inside.pop(parent, []):
                check_depth(depth)
                thing, holds = entries[index][1], contents(index, depth + 1)
                if holds and thing.qty > 1:
                    things.append(replace(thing, qty=thing.qty - 1, worn=False))
                things.append(replace(thing, qty=1, holds=tuple(holds)) if holds else thing)
            return things

        things = contents(None, 0)
        for indexes in inside.values():
            self.problems.add(f"row {entries[indexes[0]][0]}", "Its container ends up inside itself.")
        return things


def _describe(sheet: Sheet, about: str) -> None:
    """An export says on each holder's first row what they are: `carrier; might=13`."""
    if about:
        sheet.role, *pairs = (part.strip() for part in about.split(";"))
        if sheet.role not in ("carrier", "place", "shared"):
            raise BadInput(f"A holder is a carrier, a place or shared, not {quoted(sheet.role)}.")
        sheet.traits = dict(pair.partition("=")[::2] for pair in pairs)
