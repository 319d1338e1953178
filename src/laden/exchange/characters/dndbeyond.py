"""Characters saved from D&D Beyond. A file has no totals, so Strength and speed are rebuilt from parts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from laden.exchange.characters.dnd_things import recognised, stack
from laden.exchange.characters.fields import (
    Json,
    dig,
    field,
    new_sheet,
    number,
    records,
    thing_name,
    tidy,
    title,
)
from laden.exchange.characters.gear import Link, body, coins, stowed, unless_unreadable, with_modifiers
from laden.exchange.sheets import Format, Sheet, against_catalogue, of_sort
from laden.model.amounts import Amount
from laden.model.errors import BadInput
from laden.model.party import Modifier, Thing
from laden.reader.doubts import Doubts
from laden.reader.likeness import Names

_SIZES = {2: "tiny", 3: "small", 4: "medium", 5: "large", 6: "huge", 7: "gargantuan"}
_BOOKS_OF_2024 = (145, 148)  # the Player's Handbook and the free rules
_OWN = {8: "name", 19: "cost", 22: "weight", 50: "capacityWeight"}
_HEAVY = 3  # of armorTypeId
_VARIANT = 3  # of encumbranceType
_TARGETS = {
    "strength-score": "strength",
    "speed": "movement",
    "speed-walking": "movement",
    "innate-speed-walking": "movement",
    "unarmored-movement": "movement",
}
_BEARS_ON_LOAD = re.compile(r"strength-score|carry|encumb|^size|speed(?!-(fly|swim|climb|burrow))")
_NO_CONDITION = re.compile(r"(?i)^$|maximum|already|saving throw proficiency")


def _character(data: Json) -> Json:
    return dig(data, "data", dict) or dig(data, "character", dict) or data


def _recognises(data: Json) -> bool:
    return {"stats", "bonusStats", "inventory"} <= _character(data).keys()


def _game(data: Json) -> str:
    character = _character(data)
    choices = [character.get("race"), *(each.get("definition") for each in records(character, "classes"))]
    return "dnd5e-2024" if any(map(_is_of_2024, choices)) else "dnd5e"


def _is_of_2024(choice: object) -> bool:
    return any(source.get("sourceId") in _BOOKS_OF_2024 for source in records(choice, "sources"))


def _read(data: Json, names: Names, doubts: Doubts) -> list[Sheet]:
    # Without the party's own things, or a second import would build on what the first one made.
    return [_Reader(_character(data), Names(names.rules)).read()]


def _strength(data: Json, key: str) -> Amount | None:
    return next((number(stat, "value") for stat in records(data, key) if stat.get("id") == 1), None)


def _kind(grant: Json) -> tuple[str, str]:
    return dig(grant, "type", str), dig(grant, "subType", str)


def _id(row: Json, key: str = "id") -> str:
    """Ids are numbers in some versions and text in others."""
    return "" if row.get(key) is None else str(row[key])


class _Reader:
    def __init__(self, data: Json, names: Names) -> None:
        self.data, self.names, self.rules = data, names, names.rules
        self.sheet, self.rows = new_sheet(data), list(self.inventory())
        self.armour = {
            number(row, "definition.armorTypeId") or 1
            for row in self.rows
            if row.get("equipped") and dig(row, "definition.filterType", str) == "Armor"
        }
        self.override = _strength(data, "overrideStats")
        self.score: Amount = 0
        self.cap: Amount = 20

    def read(self) -> Sheet:
        self.traits()
        money = [Link(each, "", _id(row)) for row in self.rows for each in self.coins(row, "currency")]
        money += map(Link, self.coins(self.data, "currencies"))
        self.sheet.things = stowed([*map(self.link, self.rows), *money], self.rules)
        if money and field(self.data, "preferences.ignoreCoinWeight"):
            self.note("coins are counted, though D&D Beyond is set to ignore their weight")
        if records(self.data, "conditions"):
            self.note("conditions are not imported, though some lower speed")
        if records(self.data, "creatures"):
            self.note("mounts and other creatures are not imported")
        if number(self.data, "preferences.encumbranceType") == _VARIANT and (
            "light_load" not in self.rules.file.figures
        ):
            self.note("sheet uses variant encumbrance, which is the game dnd5e-variant here")
        return self.sheet

    def note(self, words: str) -> None:
        self.sheet.notes.append(f"{self.sheet.name}'s {words}.")

    def inventory(self) -> Iterator[Json]:
        """Every item, with the player's own name and figures written into its definition."""
        own: dict[tuple[str, str], Json] = defaultdict(dict)
        for row in records(self.data, "characterValues"):
            if (key := _OWN.get(dig(row, "typeId", int))) and row.get("value") not in (None, ""):
                own[_id(row, "valueId"), _id(row, "valueTypeId")][key] = row["value"]
        custom = set()
        for row in records(self.data, "inventory"):
            definition = dig(row, "definition", dict)
            if definition.get("isCustomItem"):
                custom.add(_id(definition))
            changes = own[_id(row), _id(row, "entityTypeId")]
            yield row | {"definition": definition | changes, "book_name": definition.get("name")}
        # Newer files have custom items in both lists.
        for row in records(self.data, "customItems"):
            if _id(row) not in custom:
                yield {"definition": row, "quantity": row.get("quantity")}

    def grants(self) -> Iterator[Json]:
        """The site's modifiers that come from who the character is, and not from their gear."""
        too_high = {
            _id(dig(feature, "definition", dict))
            for each in records(self.data, "classes")
            for feature in records(each, "classFeatures")
            if (number(feature, "definition.requiredLevel") or 0) > (number(each, "level") or 0)
        }
        feats = records(self.data, "background.definition.grantedFeats")
        # A background of 2024 raises scores in place of an older race.
        by_background = any("Ability Score" in dig(feat, "name", str) for feat in feats)
        for source in ("race", "class", "background", "feat", "condition"):
            for grant in records(self.data, f"modifiers.{source}"):
                unearned = source == "class" and _id(grant, "componentId") in too_high
                replaced = source == "race" and by_background and _kind(grant) == ("bonus", "strength-score")
                if not (unearned or replaced):
                    yield grant

    def traits(self) -> None:
        base = _strength(self.data, "stats")
        if base is None and not self.override:
            raise BadInput("This D&D Beyond character has no Strength score yet.")
        size = dig(self.data, "race.size", str).casefold() or _SIZES.get(dig(self.data, "race.sizeId", int))
        changes = []
        for grant in self.grants():
            kind, what = _kind(grant)
            if kind == "size" and what in _SIZES.values():
                size = what
            elif (kind, what) == ("bonus", "ability-score-maximum"):
                self.cap += (number(grant, "value") or 0) if grant.get("statId") == 1 else 0
            elif change := self.modifier(grant, "a feature"):
                self.cap = max(self.cap, self.stated_cap(grant))
                changes.append(change)

        def changed(target: str, value: Amount, cap: Amount | None = None) -> Amount:
            own = [each for each in changes if each.target == target]
            raised = value + sum(each.add for each in own)
            raised = raised if cap is None else min(raised, max(value, cap))
            return max([raised, *(each.at_least or 0 for each in own)])

        self.score = changed("strength", base or 0, self.cap)
        walk = number(self.data, "race.weightSpeeds.normal.walk") or 30
        speeds = (
            number(row, "distance")
            for row in records(self.data, "customSpeeds")
            if row.get("movementId") == 1
        )
        # Older files have no modifier for a dwarf's ease in armour.
        is_dwarf = "Dwarf" in dig(self.data, "race.fullName", str) and not _is_of_2024(self.data.get("race"))
        self.sheet.traits = {
            "strength": self.override or self.score + (_strength(self.data, "bonusStats") or 0),
            "size": size if size in _SIZES.values() and size != "medium" else None,
            "movement": next(filter(None, speeds), changed("movement", walk)),
            "powerful_build": bool(changed("powerful_build", 0)) or None,
            "sure_in_armour": bool(changed("sure_in_armour", is_dwarf)) or None,
        }
        self.sheet.traits |= body(self.data.get("weight"), self.rules)
        if sum(each.target == "powerful_build" for each in changes) > 1:
            self.note("carrying capacity is raised by several features; only one is counted")

    def stated_cap(self, grant: Json) -> Amount:
        """A bonus to Strength may raise the cap too, which is said only in words."""
        words = dig(grant, "restriction", str) if _kind(grant) == ("bonus", "strength-score") else ""
        found = re.search(r"(?i)maximum (?:of|is now) (\d\d)", words)
        return int(found[1]) if found else 0

    def modifier(self, grant: Json, source: str) -> Modifier | None:
        """One of the site's modifiers as one of ours, if it bears on load or speed and is in force."""
        kind, what = _kind(grant)
        value, condition = number(grant, "value"), dig(grant, "restriction", str)
        if kind == "carrying-capacity":
            return Modifier("powerful_build", at_least=1)
        if (kind, what) == ("ignore", "heavy-armor-speed-reduction"):
            return Modifier("sure_in_armour", at_least=1)
        if what in _TARGETS and kind in ("bonus", "set") and value is not None:
            target = _TARGETS[what]
            change = Modifier(target, add=value) if kind == "bonus" else Modifier(target, at_least=value)
            if what == "unarmored-movement":
                return self.unless(bool(self.armour), "armour or shield", change)
            if target == "movement" and "heavy armor" in condition:
                return self.unless(_HEAVY in self.armour, "heavy armour", change)
            if _NO_CONDITION.search(condition):
                return change
        if what in _TARGETS or _BEARS_ON_LOAD.search(f"{kind} {what}"):
            effect = title(f"{kind} {what} {condition}", "")
            self.sheet.notes.append(f"Skipped an effect of {source}: Laden cannot work out “{effect}”.")
        return None

    def unless(self, is_worn: bool, armour: str, change: Modifier) -> Modifier | None:
        """A modifier cannot depend on what else is worn, so this goes by what is worn now."""
        counted = "leaves out" if is_worn else "includes"
        self.note(f"speed {counted} a bonus for wearing no {armour}; set it again if that changes")
        return None if is_worn else change

    def coins(self, row: Json, key: str) -> list[Thing]:
        return coins(dig(row, key, dict), self.rules, self.sheet)

    def link(self, row: Json) -> Link:
        """A thing whose effects are in force comes out of its container, where it would have none."""
        thing = self.thing(row)
        is_at_work = thing and thing.worn and self.rules.facts(thing).modifiers
        return Link(thing, _id(row), "" if is_at_work else _id(row, "containerEntityId"))

    def thing(self, row: Json) -> Thing | None:
        item = row["definition"]
        name, count = thing_name(item), number(row, "quantity")
        if count is not None and count <= 0:
            self.sheet.notes.append(f"Skipped {name}: they have none.")
            return None
        thing = self.named(name, row)
        count, bundle = Fraction(count or 1), Fraction(max(number(item, "bundleSize") or 1, 1))
        if self.rules.facts(thing).sold_in:  # the site counts caltrops, and the catalogue bags of them
            count, bundle = count / bundle, Fraction(1)
        weight = number(item, "weight") or 0
        if weight < 0:
            self.note(f"{name} weighs less than nothing in the file, and nothing here")
        elif weight and count > 1 and item.get("stackable") is False:
            self.note(f"{name} is counted in full, though D&D Beyond weighs only one")
        thing = unless_unreadable(stack(thing, count, weight * self.rules.scale / bundle), item.get("weight"))
        if (cost := number(item, "cost")) is not None:
            thing = replace(thing, value=tidy(cost / bundle))
        if item.get("isContainer"):
            thing = self.container(thing, item)
            if not row.get("equipped"):
                self.note(f"{name} is counted, though D&D Beyond leaves out a container that is not equipped")
        return self.with_effects(against_catalogue(self.rules, thing), row)

    def named(self, name: str, row: Json) -> Thing:
        """One that its player has renamed is like what the book calls it."""
        item, book_name = row["definition"], title(dig(row, "book_name", str), name)
        sort = dig(item, "filterType", str)
        base = dig(item, "type" if sort == "Weapon" else "baseArmorName", str)
        thing = recognised(self.names, book_name, base)
        if name != book_name and self.rules.find(name) != thing.item:
            like = thing.like or (thing.item if thing.item in self.rules.items else "")
            thing = replace(thing, item=name, like=like, value=self.rules.facts(thing).value)
        return of_sort(self.rules, thing, f"{sort} {dig(item, 'subType', str)}")

    def container(self, thing: Thing, item: Json) -> Thing:
        capacity = tidy((number(item, "capacityWeight") or 0) * self.rules.scale) or None
        scale = number(item, "weightMultiplier")
        tags = () if capacity or self.rules.facts(thing).is_container else ("container",)
        scale = None if scale is None else min(tidy(scale), 1)
        return replace(thing, capacity=capacity, scale=scale, tags=thing.tags + tags)

    def with_effects(self, thing: Thing, row: Json) -> Thing:
        """What an item grants goes with the item, so that it ends when the item is put away."""
        item, known = row["definition"], self.rules.facts(thing).modifiers
        dormant = item.get("isConsumable") or (item.get("canAttune") and not row.get("isAttuned"))
        own = []
        for grant in records(item, "grantedModifiers") if not dormant else ():
            change = self.modifier(grant, thing.item)
            if change and change.target == "strength" and change.add > 0:
                room = max(self.cap, self.stated_cap(grant)) - self.score
                change = replace(change, add=max(0, min(change.add, room)))
            own += [change] if change else []
        if self.override:  # the player's own score stands, whatever they wear
            own = [each for each in own if each.target != "strength"]
        in_use = row.get("equipped") or (item.get("canEquip") is False and (own or known))
        own += [Modifier("strength")] if self.override else []
        if needs := number(item, "strengthRequirement"):
            own.append(Modifier("armour_strength", at_least=needs))
        worn = bool(in_use) and (not dormant or item.get("filterType") == "Armor")
        return with_modifiers(self.rules, replace(thing, worn=int(worn)), own)


FORMAT = Format("dndbeyond", "D&D Beyond", _recognises, _game, _read)
