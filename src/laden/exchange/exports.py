"""The party as CSV that imports back, Markdown for a chat, and HTML to print."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

import msgspec

from laden.engine.lines import GearLine, Line, gear_lines
from laden.engine.report import Report
from laden.model.amounts import Amount, plain, shown
from laden.model.errors import BadInput, hint, quoted
from laden.model.party import Carrier, Holder, Path, Shared, walk
from laden.rules.names import fold
from laden.views import wording

Holdings = list[tuple[Holder, Line]]

FORMULA_START = r"'*[=+\-@\t\r]"
"""A spreadsheet may run a cell that starts so. We put an apostrophe before it, and import takes that off."""
_USUAL = ("who", "item", "qty", "weight", "value", "container", "worn", "about holder")
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
_RARE = ("owner", "days left", "like", "pinned", "note", "tags", "capacity", "scale", "free", "modifiers")


def export(report: Report, form: str, who: str | None = None) -> str:
    writers = {"csv": _csv, "markdown": _markdown, "html": _html}
    if form not in writers:
        raise BadInput(f"There is no export called {quoted(form)}.{hint(form, writers)}")
    only = report.party.holder(who) if who else None
    return writers[form](report, [each for each in report.holdings() if only in (None, each[0])])


def as_file(text: str, form: str) -> bytes:
    """Excel reads UTF-8 as such only after a byte-order mark."""
    return text.encode("utf-8-sig" if form == "csv" and not text.isascii() else "utf-8")


def _csv(report: Report, holdings: Holdings) -> str:
    rows = [row for holder, _ in holdings for row in _rows(report, holder)]
    columns = [*_USUAL, *(column for column in _RARE if any(row.get(column) for row in rows))]
    out = io.StringIO()
    writer = csv.DictWriter(out, columns, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(
        {key: ("'" if re.match(FORMULA_START, cell) else "") + cell for key, cell in row.items()}
        for row in rows
    )
    return out.getvalue()


def _rows(report: Report, holder: Holder) -> Iterator[dict[str, str]]:
    gear = holder.gear
    if isinstance(holder, Carrier):
        traits = {"kind": holder.kind, "down": holder.down or "", "away": holder.away or "", **holder.traits}
        about = "; ".join(
            ["carrier", *(f"{key}={wording.trait_text(each)}" for key, each in traits.items() if each != "")]
        )
    elif isinstance(holder, Shared):
        if not holder.entry:
            return
        about, gear = "shared", (holder.entry,)
    else:
        about = "place"
    if not gear and holder is not report.party.ground:
        yield {"who": holder.name, "about holder": about}
    twins, seen = Counter(fold(entry.item) for _, entry in walk(gear)), Counter[str]()
    labels: dict[Path, str] = {(): ""}
    for path, entry in walk(gear):
        facts, name = report.rules.facts(entry), fold(entry.item)
        seen[name] += 1
        labels[path] = entry.item + (
            f" #{seen[name]}" if twins[name] > 1 or "#" in name or len(name) < 4 else ""
        )
        yield {
            "who": holder.name,
            "item": entry.item,
            "qty": str(entry.qty),
            "weight": _figure(entry.weight if facts.lot else facts.weight),
            "value": _figure(facts.value),
            "container": labels[path[:-1]],
            "worn": "no" if not entry.worn else "yes" if entry.worn == entry.qty else str(entry.worn),
            "about holder": about if path == (0,) else "",
            "pinned": ("yes" if entry.pinned else ""),
            "owner": entry.owner,
            "days left": _figure(entry.days_left),
            "like": entry.like,
            "note": entry.note,
            "tags": ", ".join(entry.tags),
            **{key: _figure(getattr(entry, key)) for key in ("capacity", "scale", "free")},
            "modifiers": msgspec.json.encode(plain(entry.modifiers)).decode() if entry.modifiers else "",
        }


def _figure(figure: Amount | None) -> str:
    # A spreadsheet takes 1/3 for a date, and 0 1/3 for a fraction.
    text = "" if figure is None else shown(Fraction(figure)).replace(",", "")
    return f"0 {text}" if "/" in text and " " not in text else text


def _markdown(report: Report, holdings: Holdings) -> str:
    rules = report.rules

    def escaped(text: str) -> str:
        # The invisible space keeps a name like @everyone from calling a whole chat.
        text = re.sub(r"([\\`*_~|<>\[\]#]|&(?! )|^[-+]|(?<=^\d)\.)", r"\\\1", " ".join(text.split()))
        text = "".join(
            each if each.isprintable() or each in _JOINERS else "\N{REPLACEMENT CHARACTER}" for each in text
        )
        return text.replace("@", "@\N{ZERO WIDTH SPACE}")

    def weight(line: GearLine) -> str:
        if line.amount != rules.facts(line.entry).weight * line.entry.qty:
            return f"counts {rules.weight_text(line.amount)}"
        label = "" if rules.file.load.unit else "weight "
        return label + rules.weight_text(line.amount) + " in all" * (line.entry.qty > 1)

    def bullets(parent: Line, depth: int) -> Iterator[str]:
        for line in gear_lines(parent):
            facts = ([] if line.lot else [weight(line)]) + wording.marks(line.entry)
            yield (
                "  " * depth
                + "- "
                + escaped(wording.line_label(rules, line) + (f" ({', '.join(facts)})" if facts else ""))
            )
            yield from bullets(line, depth + 1)

    blocks = [f"### {escaped(rules.file.name)}, pace: {escaped(wording.pace_text(report))}"]
    for holder, line in holdings:
        facts = [rules.weight_text(line.amount)]
        if isinstance(holder, Carrier):
            standing = report[holder.name]
            facts += [
                wording.tier_text(standing),
                *wording.effect_texts(standing),
                *wording.state_texts(standing, report),
            ]
        if isinstance(holder, Carrier | Shared) or holder.gear:
            blocks.append(
                "\n".join([f"**{escaped(holder.name)}**: {escaped(', '.join(facts))}", *bullets(line, 0)])
            )
    return "\n\n".join(blocks) + "\n"


def _html(report: Report, holdings: Holdings) -> str:
    from laden.views.html import environment

    sheets = [(holder, line) for holder, line in holdings if isinstance(holder, Carrier) or holder.gear]
    return environment().get_template("sheet.html").render(report=report, rules=report.rules, sheets=sheets)
