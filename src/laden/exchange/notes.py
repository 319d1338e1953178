"""A note: its tables, its lists and its prose, each under the heading that says whose it is."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from laden.exchange import grids, inventories
from laden.exchange.grids import Section
from laden.exchange.sheets import Sheet
from laden.model import maxima
from laden.model.amounts import Amount
from laden.model.decoder import within
from laden.model.errors import BadInput, listed, quoted
from laden.model.party import Party
from laden.reader.doubts import SKIP, Doubts
from laden.reader.likeness import Names
from laden.reader.text import read

_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d{1,3}\.)\s+\W*([^:*]*)")


def read_note(text: str, names: Names, party: Party, doubts: Doubts, weight: Amount | None) -> list[Sheet]:
    """A note with no table is treasure as it is printed. One with tables is an inventory, and has remarks."""
    if len(text) > maxima.TEXT_LENGTH:
        raise BadInput(f"A text may have at most {maxima.TEXT_LENGTH:,} characters.")

    def whose(section: Section) -> str:
        return next(
            filter(None, (inventories.holder_in(each, party) for each in reversed(section.titles))), ""
        )

    sheets, is_inventory = list[Sheet](), grids.has_tables(text)
    for who, sections in groupby(grids.sections(text), whose):
        lines, start = list[str](), len(sheets)
        for tables, rest in map(grids.tables, sections):
            lines += rest.split("\n")
            for grid in tables:
                title = quoted(grid.title or " | ".join(map(str, grid.rows[0])))
                with within(f"table {title}"):
                    found = inventories.read(grid, names, party, doubts, who)
                sheets += found or [Sheet(notes=[f"Skipped the table {title}: it lists no things."])]
        remarks: list[str] = []
        kept = _without_remarks(lines, remarks, names, doubts) if is_inventory else lines
        reading = read("\n".join(kept), names, doubts.answers, weight=weight)
        prose = Sheet(who, list(reading.things), reading=reading)
        prose.notes = [f"Skipped as remarks: {listed(map(quoted, remarks), most=5)}."] * bool(remarks)
        _merge_repeats(prose, [each for each in sheets[start:] if each.name == who], names, doubts)
        sheets.append(prose)
    return sheets


def _without_remarks(lines: list[str], remarks: list[str], names: Names, doubts: Doubts) -> Iterator[str]:
    """Lists are kept. Any other line is a remark, unless it names listed things and is said to be meant."""
    for line in lines:
        item = _LIST_ITEM.match(line)
        if item and not inventories.FOOTER.fullmatch(item[1].strip()):
            yield line
        elif re.search(r"[^\W\d]", line) and not line.startswith("#"):
            reading = read("" if item else line, names)
            about = " ".join(line.replace("*", "").split())[:60]
            question = f"Is {quoted(about)} more things that are held, or a remark to skip?"
            is_known = any(names.rules.find(each.item) for each in reading.things)
            is_known |= any(each.kind != "weight" for each in reading.queries)
            if is_known and doubts.choose(about, question, "things", SKIP) == "things":
                yield f"\n{line}\n"
            else:
                remarks.append(about)
        else:
            yield ""


def _merge_repeats(prose: Sheet, tables: list[Sheet], names: Names, doubts: Doubts) -> None:
    """A weapon may be in a list of gear and in a table of attacks."""
    tabled = Counter((each.item, each.qty) for sheet in tables for each in sheet.things)
    repeats = [each for each in prose.things if tabled[each.item, each.qty] and not each.holds]
    if labels := listed((names.rules.label(each.item, each.qty) for each in repeats), most=8):
        question = f"Both a list and a table have {labels}. Are those the same things, or more?"
        if doubts.choose(labels, question, "same", "more") == "same":
            prose.things = [each for each in prose.things if each not in repeats]
