"""Inventories in rows and columns: which rows are things, and whose they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from laden.exchange.inventories.cells import Cells
from laden.exchange.inventories.columns import Columns, heading, headings
from laden.exchange.inventories.containers import Stowed, nested
from laden.exchange.inventories.grids import HEADER_ROWS, Bold, Grid, Row, cell_text, check_span
from laden.exchange.inventories.rows import Rows
from laden.exchange.sheets import Sheet, Ties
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
NOBODY = re.compile(r"(?i)(the )?(party|group)( \w+)?|shared|unclaimed|unassigned|nobody|everyone|all")


def holder_in(title: str, party: Party) -> str:
    """The one holder that a heading names: `Kael`, `Kael's pack`, `Carried by Kael`. Or nothing."""
    text = " ".join(re.findall(r"[\w']+", title.casefold().replace("’", "'")))
    found = []
    for each in party.members:
        words = [word for word in re.findall(r"[\w']+", each.name.casefold()) if word != "the"]
        if words and words[0] in text and each is not party.ground:
            whole, first = re.escape(" ".join(words)), re.escape(words[0])
            if re.search(rf"\b{whole}\b|^{first}$|\b{first}'s\b|\bby {first}$", text):
                found.append(each.name)
    return found[0] if len(found) == 1 and text.count(" ") < 6 else ""


def read(grid: Grid, names: Names, party: Party, doubts: Doubts, usual: str = "") -> list[Sheet] | None:
    """None if no row is a header. What has no owner is the `usual` holder's."""
    if len(grid.rows) > maxima.ENTRIES * 2:
        raise BadInput(f"A party may have at most {maxima.ENTRIES:,} entries.")
    scores = [headings(row) for row in grid.rows[:HEADER_ROWS]]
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
    texts = (str(cell) for row in rows for cell in row)
    if not any(rules.find(text) or re.search(r"\d ?[cgeps]p\b", text) for text in texts):
        return False
    about = " | ".join(map(str, header))[:60]
    question = (
        f"Is the first column of the table {quoted(about)} things that are held, or is the table to skip?"
    )
    return doubts.choose(about, question, "things", SKIP) == "things"


class _Inventory:
    def __init__(self, grid: Grid, start: int, names: Names, party: Party, doubts: Doubts) -> None:
        self.rules, self.party, self.doubts, self.separator = names.rules, party, doubts, grid.separator
        self.header, self.notes = grid.rows[start], list[str]()
        check_span((width := len(self.header)) * len(grid.rows))
        self.numbered = {
            number: row if len(row) >= width else row + [""] * (width - len(row))
            for number, row in enumerate(grid.rows[start + 1 :], start + 2)
            if any(row) and any(map(cell_text, row))
        }
        rows = list(self.numbered.values())
        self.columns = Columns(self.header, rows, self.rules, doubts)
        self.cells = Cells(self.columns, rows, grid.separator, self.rules, doubts)
        self.rows, self.is_export = Rows(self.cells, names, doubts), self.columns.is_export
        self.carriers = {each.name.casefold() for each in party.carriers}
        self.has_plain_names = any(not isinstance(row[0], Bold) for row in rows[:100])
        if self.columns.skipped:
            self.notes.append(f"Skipped the column {listed(self.columns.skipped)}: Laden has no use for it.")

    def sheets(self, usual: str) -> list[Sheet]:
        """A sheet for each holder, and a last one for the notes."""
        if self.is_export:
            self.check_unit()
        sheets: dict[str, Sheet] = {}
        stowed: dict[str, list[Stowed]] = defaultdict(list)
        problems = Problems()
        for number, row, name, who, container in self.owned_rows(usual):
            if (key := who.casefold()) not in sheets:
                sheets[key] = Sheet(who)
            try:
                for thing in self.things(number, row, name, sheets[key]):
                    stowed[key].append(Stowed(number, thing, container))
            except BadInput as error:
                for problem in error.problems:
                    problems.add(f"row {number}", problem)
        for key, rows in stowed.items():
            sheets[key].things = nested(rows, self.rules, problems, self.notes)
        problems.refuse()
        return [*(sheet for sheet in sheets.values() if sheet.things or sheet.role), Sheet(notes=self.notes)]

    def owned_rows(self, usual: str) -> Iterator[tuple[int, Row, str, str, str]]:
        """Each row that may have things: its number, its cells, its item, who has that, and in what."""
        runs_on, who = self.owners_run_on(), usual
        for number, row in self.numbered.items():
            name = self.cells.text(row, "item")
            if len(name) < 5:  # a longer word for nothing, as `Unknown`, is a thing that has no name yet
                name = self.cells.name(row, "item")
            if why := self.why_skipped(row, name):
                self.notes.append(f"Skipped row {number}{f', {quoted(name)}' if name else ''}: {why}.")
            elif self.is_subheading(row, name):
                usual = "" if NOBODY.fullmatch(name) else holder_in(name, self.party) or usual
                self.notes.append(f"Took row {number}, {quoted(name)}, for a heading.")
            else:
                named, container = self.whereabouts(row)
                who = named or (who if runs_on else usual)
                yield number, row, name, who, container

    def things(self, number: int, row: Row, name: str, sheet: Sheet) -> list[Thing]:
        if len(row) > len(self.header) and any(map(cell_text, row[len(self.header) :])):
            raise BadInput(f"It has more cells than the header. Is there a stray {quoted(self.separator)}?")
        is_about_holder = self.is_export and self.describe(sheet, row)
        things = self.rows.things(row, name)
        if not (things or is_about_holder):
            self.notes.append(f"Skipped row {number}: {'its quantity is 0' if name else 'it names no item'}.")
        return things

    def why_skipped(self, row: Row, name: str) -> str:
        if row == self.header:
            return "it is a heading"
        is_exported = self.is_export and (name or self.cells.text(row, "about holder"))
        if not is_exported and FOOTER.fullmatch(name or next(filter(None, map(cell_text, row)))):
            return "it is a total"
        return "it is sold, used up or struck out" if self.rows.is_gone(row) else ""

    def is_subheading(self, row: Row, name: str) -> bool:
        """A row with nothing in it but a holder's name, or a word in bold that is no listed thing."""
        is_title = isinstance(row[0], Bold) and self.has_plain_names
        if self.is_export or len(row) < 2 or not (is_title or name.casefold() in self.carriers):
            return False
        is_alone = row.count("") >= len(row) - 1 or row[1:] == self.header[1:]
        return is_alone and (name.casefold() in self.carriers or not self.rows.is_listed(name))

    def whereabouts(self, row: Row) -> tuple[str, str]:
        """Who has a row's things, and in what. A `Location` may be either."""
        who, container = self.cells.name(row, "who"), self.cells.name(row, "container")
        if where := self.cells.name(row, "where"):
            if (item := self.rules.find(where)) and self.rules.items[item].is_container:
                container = container or where
            elif not who and not (who := holder_in(where, self.party)):
                self.doubts.assume(f"{quoted(where)} is no holder or container here, so it is passed over.")
        return "" if not self.is_export and NOBODY.fullmatch(who) else who, container

    def owners_run_on(self) -> bool:
        """Some sheets name each owner once, on the left, for all the rows below."""
        at = self.columns.at
        if self.is_export or at.get("who", len(self.header)) > at.get("item", -1):
            return False
        owners = [self.cells.text(row, "who") for row in self.cells.rows]
        counts = Counter(owners)
        if not (counts.pop("", 0) and owners[0] and max(counts.values()) == 1):
            return False
        question = "Is a row with no owner the one's above it, or nobody's?"
        return self.doubts.choose("rows with no owner", question, "above", "nobody") == "above"

    def check_unit(self) -> None:
        """An export's traits and capacities are in its party's unit too, and have no heading to say so."""
        theirs, ours = (
            self.columns.units.get("weight") or self.rules.book.load.unit,
            self.rules.file.load.unit,
        )
        if fold(theirs) != fold(ours):
            raise BadInput(
                f"This export is in {theirs}, and the party plays in {ours}. Change its unit first."
            )

    def describe(self, sheet: Sheet, row: Row) -> bool:
        """Whether this is a holder's first row in an export, which says what they are: `carrier; st=13`."""
        if not (about := self.cells.text(row, "about holder")):
            return False
        sheet.role, *pairs = (part.strip() for part in about.split(";"))
        if sheet.role not in ("carrier", "place", "shared"):
            raise BadInput(f"A holder is a carrier, a place or shared, not {quoted(sheet.role)}.")
        sheet.traits = dict(pair.partition("=")[::2] for pair in pairs)
        if self.cells.text(row, "ties"):
            sheet.ties = self.rows.decoded(row, "ties", Ties)
        return True
