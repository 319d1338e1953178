"""GURPS Character Sheet files, formats 2 to 5."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from laden.exchange.characters.fields import (
    Json,
    as_number,
    dig,
    field,
    new_sheet,
    number,
    records,
    thing_name,
    tidy,
)
from laden.exchange.sheets import Format, Sheet, of_sort
from laden.model import maxima
from laden.model.amounts import Amount, ratio, shown, total
from laden.model.errors import BadInput, quoted
from laden.model.party import Thing
from laden.reader.doubts import Doubts
from laden.reader.likeness import Names
from laden.rules.ruleset import Rules
from laden.rules.schema import VITAL

_LATER_STAGES = ("to_base_weight", "to_final_base_weight", "to_final_weight")
_CLOSE = Fraction(1, 100)  # the sheet's own sums are cut to four places at every step


def _recognises(data: Json) -> bool:
    return "version" in data and ("profile" in data or "attributes" in data)


def _read(data: Json, names: Names, doubts: Doubts) -> list[Sheet]:
    rules = names.rules
    if data["version"] not in (2, 3, 4, 5):
        raise BadInput(f"This is GCS format {quoted(data['version'])}; Laden reads formats 2 to 5.")
    sheet = new_sheet(data, "profile.name")
    sheet.traits = _traits(data)
    reader = _Reader(rules, dig(data, "settings.default_weight_units", str) or "lb", sheet.notes)
    if (body := reader.weight(field(data, "profile.weight"))) and body > 0:
        sheet.traits["body"] = body
    if (lift := reader.weight(field(data, "calc.basic_lift"))) is not None:
        sheet.stored["basic_lift"] = ratio(lift, rules.scale)
    stash = Sheet(f"{sheet.name}'s stash", character=True, role="place")
    vital = _fought_with(records(data, "equipment"))
    for holder, key in ((sheet, "equipment"), (stash, "other_equipment")):
        for row in records(data, key):
            tags = (VITAL,) if any(row is each for each in vital) else ()
            holder.things += [replace(each, tags=each.tags + tags) for each in reader.things(row, 0)[0]]
    return [sheet, stash]


def _fought_with(rows: Iterable[Json]) -> list[Json]:
    """The dearest equipped weapon, and equipped torso armour. GURPS has no catalogue to say so."""
    equipped = [row for row in rows if dig(row, "equipped", bool) and number(row, "quantity") != 0]
    weapons = [row for row in equipped if records(row, "weapons") and not _is_shield(row)]
    weapons.sort(key=lambda row: _value(row, number(row, "quantity") or 1) or 0, reverse=True)
    return weapons[:1] + [row for row in equipped if _guards_torso(row)]


def _is_shield(row: Json) -> bool:
    """A shield is listed as a weapon too, for its bash."""
    return "shield" in _sort(row).lower()


def _guards_torso(row: Json) -> bool:
    guards = (each for each in records(row, "features") if each.get("type") == "dr_bonus")
    return any("torso" in (each.get("location"), *dig(each, "locations", list)) for each in guards)


def _sort(row: Json) -> str:
    return str(row.get("tags") or row.get("categories"))


def _traits(data: Json) -> dict[str, Any]:
    attributes = {dig(row, "attr_id", str): row for row in records(data, "attributes")}

    def value(name: str, base: Amount) -> Amount:
        """As GCS worked it out; in a file without its results, the base plus what was bought."""
        found = number(attributes.get(name), "calc.value")
        return base + (number(attributes.get(name), "adj") or 0) if found is None else found

    def low(name: str, base: Amount) -> bool | None:
        most = value(name, base)
        return (most - (number(attributes.get(name), "damage") or 0)) * 3 < most or most <= 0 or None

    st, ht = value("st", 10), value("ht", 10)
    lifting = (
        value("lifting_st", st) - st if "lifting_st" in attributes else number(data, "calc.lifting_st_bonus")
    )
    speed = value("basic_speed", Fraction(value("dx", 10) + ht) / 4)
    reeling, tired = low("hp", st), low("fp", ht)
    dodge = as_number(next(iter(dig(data, "calc.dodge", list)), None))
    return {
        "st": st,
        "lifting_st": lifting or None,
        "basic_move": value("basic_move", speed // 1),
        "dodge": None if reeling or tired else dodge,  # the file has only the halved one
        "reeling": reeling,
        "tired": tired,
    }


class _Reader:
    def __init__(self, rules: Rules, default_unit: str, notes: list[str]) -> None:
        self.rules, self.notes = rules, notes
        self.default = rules.units.get(default_unit, 1)

    def weight(self, written: object) -> Amount | None:
        bare = as_number(written)
        return as_number(written, self.rules.units) if bare is None else bare * self.default

    def things(self, row: Json, depth: int) -> tuple[list[Thing], Amount, int]:
        """A row as things, with their whole weight and how many entries they make."""
        maxima.check_depth(depth)
        name = thing_name(row, "description")
        qty, each = number(row, "quantity"), self.own_weight(row)
        stored = self.weight(field(row, "calc.extended_weight"))
        if qty is None:  # old containers have none; elsewhere GCS leaves out a 0, and then its sum is 0 too
            qty = 0 if stored == 0 and each and "children" not in row else 1
        if qty <= 0:
            self.notes.append(f"Skipped {name}: they have none.")
            return [], 0, 0
        children = [self.things(child, depth + 1) for child in records(row, "children")]
        holds = tuple(thing for things, _, _ in children for thing in things)
        scale, free = self.reduction(row)
        inside = max(0, total(weight for _, weight, _ in children) * scale - free)
        if each is None:
            if stored is None:
                raise BadInput(
                    f"The weight of {name} is a script with no saved result. Save the sheet again in GCS."
                )
            each = Fraction(stored) / qty - inside
        whole = (each + inside) * qty
        if stored is not None and abs(Fraction(whole - stored)) > _CLOSE * max(1, qty) and not depth:
            self.notes.append(f"{name} works out at {shown(tidy(whole))} lb; the file says {shown(stored)}.")
        value = _value(row, qty)
        if qty.denominator != 1:
            self.notes.append(f"{shown(qty)} × {name} became one entry of that weight.")
            each, value, qty = whole - inside, value and value * qty, 1
        thing = Thing(
            name,
            1 if holds else int(qty),
            tidy(each),
            tidy(value) if value else None,
            scale=None if scale == 1 else tidy(scale),
            free=tidy(free) or None,
            worn=not depth and dig(row, "equipped", bool),
            holds=holds,
        )
        sort = "weapon" if records(row, "weapons") else _sort(row)
        thing = of_sort(self.rules, thing, sort)
        # In GCS a container's quantity multiplies its contents, so each copy gets its own.
        copies = int(qty) if holds else 1
        entries = copies * (1 + sum(count for _, _, count in children))
        maxima.check_count(entries)
        return [thing] * copies, whole, entries

    def own_weight(self, row: Json) -> Amount | None:
        """One of the thing, after its modifiers' four stages. None if a script decides it."""
        key = "base_weight" if "base_weight" in row else "weight"
        original = self.weight(field(row, key)) if row.get(key) else 0
        changes = []
        for modifier in _modifiers(row):
            if text := dig(modifier, "weight", str).strip():
                levels = _level(row) if modifier.get("weight_is_per_level") else 1
                if (change := self.change(text)) is None:
                    return None
                changes.append((modifier.get("weight_type"), change[0], change[1] * levels))
        if original is None:
            return None
        weight = original
        for stage, sign, figure in changes:
            if stage not in _LATER_STAGES:
                weight += figure if sign == "+" else original * (figure if sign == "%" else figure - 1)
        for stage in _LATER_STAGES:
            own = [(sign, figure) for at, sign, figure in changes if at == stage]
            for sign, figure in own:
                if sign != "+":
                    weight = tidy(weight * (figure if sign == "x" else 1 + figure))
            weight += total(figure for sign, figure in own if sign == "+")
        return max(weight, 0)

    def change(self, text: str) -> tuple[str, Amount] | None:
        """`+1 lb`, `+15%`, `x2/3` or `x50%`, as `+`, `%` or `x` and a figure."""
        bare = re.sub(r"^[x×]|[x×]$|%$", "", text, flags=re.IGNORECASE)
        if bare == text:
            added = self.weight(text)
            return None if added is None else ("+", added)
        if (figure := as_number(bare)) is None:
            return None
        sign = "x" if "x" in text.lower() or "×" in text else "%"
        return sign, ratio(figure, 100) if "%" in text else figure

    def reduction(self, row: Json) -> tuple[Amount, Amount]:
        features = [feature for source in (row, *_modifiers(row)) for feature in records(source, "features")]
        texts = [
            dig(each, "reduction", str).strip()
            for each in features
            if each.get("type") == "contained_weight_reduction"
            and (row.get("switched_on") or not each.get("switchable"))  # one switch serves the whole row
        ]
        changes = [change for change in map(self.change, texts) if change]
        if len(changes) < len(texts):
            name = thing_name(row, "description")
            self.notes.append(f"Skipped a weight reduction of {name}: Laden cannot work it out.")
        share = total(figure for sign, figure in changes if sign == "%")
        return max(0, min(1, 1 - share)), total(figure for sign, figure in changes if sign == "+")


def _level(row: Json) -> Amount:
    """A change per level counts once on a thing that has no levels."""
    return max(number(row, "level") or 0, 0) or 1


def _modifiers(row: Json, key: str = "modifiers", depth: int = 0) -> Iterator[Json]:
    maxima.check_depth(depth)
    for modifier in records(row, key):
        if not modifier.get("disabled"):
            yield modifier
            yield from _modifiers(modifier, "children", depth + 1)


def _value(row: Json, qty: Amount) -> Amount | None:
    """Of one. Prices have modifiers of their own, so the file's result is preferred to the base price."""
    if (own := number(row, "calc.value")) is not None:
        return own
    if (whole := number(row, "calc.extended_value")) is not None:
        return Fraction(whole) / qty - total(
            number(child, "calc.extended_value") or 0 for child in records(row, "children")
        )
    return number(row, "base_value") or number(row, "value")


FORMAT = Format("gcs", "GCS", _recognises, lambda _: "gurps", _read)
