"""A note: its tables, its lists and its prose, each under the heading that says whose it is.

One with tables, or whose headings name holders or call it so, is an inventory: a line of its lists is
one thing, and one that reads otherwise is asked about. Any other note is treasure as it is printed.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from laden.exchange.inventories import markdown, tables
from laden.exchange.inventories.columns import heading
from laden.exchange.inventories.grids import Grid, Struck
from laden.exchange.inventories.markdown import Section
from laden.exchange.inventories.rows import GONE
from laden.exchange.sheets import Sheet
from laden.model import maxima
from laden.model.amounts import Amount
from laden.model.decoder import within
from laden.model.errors import BadInput, listed, quoted
from laden.model.party import Party, Thing
from laden.reader.doubts import SKIP, Doubts
from laden.reader.likeness import Names
from laden.reader.text import read, read_cell
from laden.rules.names import fold

_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d{1,3}\.)\s+\W*([^:*]*)")
_INVENTORY = re.compile(r"(?i)\binventory\b|\bparty (loot|treasure|funds?|gear)\b")
_NOT_HELD = re.compile(
    r"(?i)\b(history|transactions|shopping|wish ?list|to buy|sold|given away|used up|slots)\b"
)
_FRONT_MATTER = re.compile(r"(?s)\A\s*---\n\w.{0,5000}?\n---\n")
_ASIDE = re.compile(r"[-*+ ]*\([^()]*\)\s*")
_COUNTED = re.compile(r"\d ?[x×]? ?([^\W\d]+)(?= ([^\W\d]+)|)")
_REMARK = re.compile(r"(?:^| )[-–—] | ?\(")


def read_note(text: str, names: Names, party: Party, doubts: Doubts, weight: Amount | None) -> list[Sheet]:
    """Its sheets, in order. Raises BadInput for a table with a wrong cell, or past a limit."""
    if len(text) > maxima.TEXT_LENGTH:
        raise BadInput(f"A text may have at most {maxima.TEXT_LENGTH:,} characters.")
    return list(_Note(text, names, party, doubts, weight).sheets())


class _Note:
    def __init__(self, text: str, names: Names, party: Party, doubts: Doubts, weight: Amount | None) -> None:
        self.names, self.rules, self.party = names, names.rules, party
        self.doubts, self.weight = doubts, weight
        self.sections, self.has_tables = list(markdown.sections(text)), markdown.has_tables(text)
        titles = {each.titles for each in self.sections if each.titles}
        self.holders = {each: who for each in titles if (who := tables.holder_in(each[-1], party))}
        beside = {each[:-1] for each, who in self.holders.items() if fold(each[-1]) in fold(who)}
        strangers = (each for each in titles if each[:-1] in beside and self.may_be_someone(each[-1]))
        self.holders = {each: each[-1] for each in strangers} | self.holders
        self.sections = [each for each in self.sections if not self.names_holder(each)]
        is_called_so = any(_INVENTORY.search(each[-1]) for each in titles)
        self.is_inventory = self.has_tables or bool(self.holders) or is_called_so
        self.remarks: list[str] = []

    def sheets(self) -> Iterator[Sheet]:
        for (who, container), sections in groupby(filter(self.is_held, self.sections), self.whereabouts):
            sheets = self.read(list(sections), who)
            if container:
                own = [each for each in sheets if each.name == who]
                holds = tuple(thing for each in own for thing in each.things)
                yield Sheet(who, [Thing(container, holds=holds)])
                for sheet in own:
                    sheet.things = []
            yield from sheets
        if self.remarks:
            yield Sheet(notes=[f"Skipped as remarks: {listed(map(quoted, self.remarks), most=5)}."])

    # Headings

    def may_be_someone(self, title: str) -> bool:
        """Whether a heading beside those that name people may name one who has not joined."""
        is_common = heading(title)[0] or self.rules.find(title) or tables.NOBODY.fullmatch(title)
        is_a_part = _INVENTORY.search(title) or _NOT_HELD.search(title)
        return title.istitle() and title.count(" ") < 3 and not (is_common or is_a_part)

    def names_holder(self, section: Section) -> bool:
        """Whether a section is a `Holder` with only a name in it. If so, its neighbours are now theirs."""
        if len(section.titles) < 2 or heading(section.titles[-1])[0] not in ("who", "owner"):
            return False
        if who := tables.holder_in(markdown.plain(section.text.partition("\n")[2]), self.party):
            self.holders[section.titles[:-1]] = who
        return bool(who)

    def whereabouts(self, section: Section) -> tuple[str, str]:
        """Who has a section's things, and in what."""
        nearest_first = (section.titles[:depth] for depth in range(len(section.titles), 0, -1))
        who = next((self.holders[each] for each in nearest_first if each in self.holders), "")
        return who, self.container(section)

    def is_held(self, section: Section) -> bool:
        """An inventory may also list what is gone, or is wished for."""
        title = next(filter(_NOT_HELD.search, section.titles), "")
        if not (self.is_inventory and title and section.text.partition("\n")[2].strip()):
            return True
        question = f"Is what is under {quoted(title)} held now, or is it to skip?"
        is_held = self.doubts.choose(title, question, SKIP, "held") == "held"
        if not is_held and title not in self.remarks:
            self.remarks.append(title)
        return is_held

    def container(self, section: Section) -> str:
        """The thing that a heading names, if that lightens its contents and is said to hold what is below."""
        for title in section.titles if self.is_inventory else ():
            name = self.rules.find(re.sub(r"(?i) contents$", "", title))
            if name and self.rules.items[name].scale != 1:
                question = f"Is {quoted(title)} a container to add, with what is under it, or only a heading?"
                if self.doubts.choose(title, question, "container", "heading") == "container":
                    return name
        return ""

    # What is under them

    def read(self, sections: list[Section], who: str) -> list[Sheet]:
        sheets, lines, alone = list[Sheet](), list[str](), Sheet(who)
        for section in sections:
            grids, own = markdown.tables(section)
            sheets += (sheet for grid in grids for sheet in self.table(grid, who))
            lines += self.for_reader(own, bool(section.titles), alone) if self.is_inventory else own
        reading = read("\n".join(lines), self.names, self.doubts.answers, weight=self.weight)
        tabled = [thing for sheet in sheets if sheet.name == who for thing in sheet.things]
        return [*sheets, Sheet(who, self.without_repeats(reading.things, tabled), reading=reading), alone]

    def table(self, grid: Grid, who: str) -> list[Sheet]:
        title = quoted(grid.title or " | ".join(map(str, grid.rows[0])))
        with within(f"table {title}"):
            found = tables.read(grid, self.names, self.party, self.doubts, who)
        return found or [Sheet(notes=[f"Skipped the table {title}: it lists no things."])]

    def for_reader(self, lines: list[str], has_title: bool, alone: Sheet) -> Iterator[str]:
        """A section's lines, without its remarks. A line that is said to be one thing goes to `alone`."""
        if front := _FRONT_MATTER.match("\n".join([*lines, ""])):
            lines = lines[front[0].count("\n") :]
        for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
            item, is_title = _LIST_ITEM.match(line), has_title and not number
            if item and tables.FOOTER.fullmatch(item[1].strip()):
                self.remarks.append(_brief(line))
            elif (self.has_tables and not item) or _ASIDE.fullmatch(line):
                yield from self.meant(line, alone)
            elif is_title or _needs_neighbours(line, following) or self.reads_as_written(line, alone):
                yield line

    def meant(self, line: str, alone: Sheet) -> list[str]:
        """Beside tables, prose is a remark, unless it names listed things and is said to be meant."""
        if line.startswith("#") or not re.search(r"[^\W\d]", line):
            return [""]
        reading, about = read(line, self.names), _brief(line)
        is_known = any(self.rules.find(each.item) for each in reading.things)
        is_known |= any(each.kind != "weight" for each in reading.queries)
        is_known |= any(
            self.rules.find(one) or self.rules.find(f"{one} {two}") for one, two in _COUNTED.findall(line)
        )
        question = f"Is {quoted(about)} more things that are held, or a remark to skip?"
        if is_known and self.doubts.choose(about, question, "things", SKIP) == "things":
            return ["", line, ""] if reading.things or self.reads_as_written(line, alone) else [""]
        self.remarks.append(about)
        return [""]

    def reads_as_written(self, line: str, alone: Sheet) -> bool:
        """Whether to leave a line to the reader, which must find what it starts with or be confirmed."""
        text = markdown.plain(line)
        name = _REMARK.split(text, maxsplit=1)[0]
        if "~~" in line and (isinstance(text, Struck) or not name):
            self.remarks.append(_brief(line))
            return False
        reading = read(line, self.names)
        if not name or any(each.kind != "weight" for each in reading.queries):
            return True
        if reading.things and self.are_named(reading.things, name):
            return True
        if not reading.things and (not reading.skipped or GONE.search(text)):
            return True
        found = "; ".join(self.rules.label(each.item, each.qty) for each in reading.things[:8])
        question = f"Is {quoted(text)} one thing" + (f" called {quoted(name)}" if name != text else "")
        question += f", is it as read ({found}), or is it to skip?" if found else ", or is it to skip?"
        choice = self.doubts.choose(
            f"line {_brief(text)}", question, "one", *(["read"] if found else []), SKIP
        )
        if choice == "one":
            thing = read_cell(name[: maxima.NAME_LENGTH], self.names)
            alone.things.append(replace(thing, note=text[len(name) :].strip(" -–—")))
        elif choice == SKIP:
            self.remarks.append(_brief(text))
        return choice == "read"

    def are_named(self, things: tuple[Thing, ...], name: str) -> bool:
        """Whether all are coins or are in the name, and any two or more are known things."""
        words, meant = set(fold(name).split()), read_cell(name, self.names).item
        others = [each for each in things if each.item not in self.rules.coins]
        if len(others) > 1 and not all(each.like or self.rules.find(each.item) for each in others):
            return False
        return all(each.item == meant or words.intersection(fold(each.item).split()) for each in others)

    def without_repeats(self, things: tuple[Thing, ...], tabled: list[Thing]) -> list[Thing]:
        """A weapon may be in a list of gear and in a table of attacks."""
        counts = Counter((each.item, each.qty) for each in tabled)
        repeats = [each for each in things if counts[each.item, each.qty] and not each.holds]
        if labels := listed((self.rules.label(each.item, each.qty) for each in repeats), most=8):
            question = f"Both a list and a table have {labels}. Are those the same things, or more?"
            if self.doubts.choose(labels, question, "same", "more") == "same":
                return [each for each in things if each not in repeats]
        return list(things)


def _brief(line: str) -> str:
    return " ".join(line.replace("*", "").split())[:60]


def _needs_neighbours(line: str, following: str) -> bool:
    """Prose does, and so do the lines of a list within a list."""
    if not _LIST_ITEM.match(line) and re.search(r"[^\W\d]{3}[.!]( |$)", line):
        return True
    return any(each.startswith(("  ", "\t")) and _LIST_ITEM.match(each) for each in (line, following))
