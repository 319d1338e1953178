"""A party in the middle of a batch of edits."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec.structs import replace

from laden.edits.stacks import Stack
from laden.engine.assessment import assess
from laden.engine.report import Report
from laden.model.errors import BadInput, Refused, listed
from laden.model.party import PARTY, Carrier, Entry, Holder, Party, Path, Place, Shared
from laden.reader.reading import Reading
from laden.rules import owners, packs
from laden.rules.entries import read_gear
from laden.rules.invariants import check_party
from laden.rules.ruleset import Rules

if TYPE_CHECKING:
    from laden.reader.likeness import Names

_Member = TypeVar("_Member", Carrier, Place)


class Draft:
    """`party` is kept current but for its gear, which lives in stacks once an edit has opened it."""

    def __init__(self, before: Report) -> None:
        self.party, self.rules = before.party, before.rules
        self.said: list[str] = []
        self.objections: list[str] = []
        """What is wrong with the batch unless the game master overrules it."""
        self.leavers: list[str] = []
        self.renamed: dict[str, str] = {}
        self.readings: list[Reading] = []
        self.paths: dict[str, dict[Path, Stack]] = {}
        self._opened: dict[str, Stack] = {}
        self._report = before
        self._asides: Iterator[int] | None = None

    # Gear

    def open(self, holder: Holder) -> Stack:
        """A stack that stands for the holder, with their gear inside it."""
        if holder.name not in self._opened:
            root = Stack(Entry(holder.name, holds=holder.gear), owners.usual_owner(self.rules, holder))
            self._opened[holder.name], self.paths[holder.name] = root, dict(root.contents())
        return self._opened[holder.name]

    def has(self, stack: Stack) -> bool:
        """False once it, or what it is in, has been removed or made a shared load."""
        return any(outer is self._opened.get(outer.entry.item) for outer in stack.containers())

    def holder_of(self, stack: Stack) -> Holder:
        """Who has it now."""
        *_, root = stack.containers()
        return self.party.holder(root.entry.item)

    def close(self, holder: Holder) -> list[Stack]:
        """The gear of a holder who is about to leave the party."""
        root = self.open(holder)
        del self._opened[holder.name]
        return list(root.inside)

    def unpacked(self, stack: Stack) -> Stack:
        """One thing. If it is a closed pack, it is now a container with its contents, and weighs the same."""
        if packs.is_closed(self.rules, stack.entry):
            for entry in read_gear(self.rules, packs.contents(self.rules, stack.entry), stack.entry.item):
                stack.put(Stack(entry, stack.owner))
            stack.entry = packs.container(self.rules, stack.entry)
        return stack

    def put(self, stack: Stack, target: Stack) -> None:
        """Coins that join a pinned purse are pinned with it."""
        if stack.entry.item in self.rules.coins and not stack.entry.pinned:
            same = [
                each
                for each in target.inside
                if (each.entry.item, each.owner) == (stack.entry.item, stack.owner)
            ]
            if same and all(each.entry.pinned for each in same):
                stack.entry = replace(stack.entry, pinned=True)
        target.put(stack)

    def burden(self, holder: Holder) -> None:
        """Call this for whoever is about to take something on."""
        if isinstance(holder, Carrier) and holder.is_down:
            self.objections.append(
                f"{holder.name} is {'dead' if holder.dead else 'down'}, and takes nothing on."
            )

    def next_aside(self) -> int:
        """The `left_after` of what is set aside now: more than that of all that was set aside before."""
        if not self._asides:
            earlier = (each.left_after for each in owners.entries_of(self.party.holders) if each.left_by)
            self._asides = count(1 + max(earlier, default=-1))
        return next(self._asides)

    def check_unbound(self, holder: str, stack: Stack) -> None:
        """Call this for whatever is about to leave its holder."""
        for each in stack.with_all_inside():
            if self.rules.facts(each.entry).bound:
                raise Refused(f"{holder} cannot put {each.entry.item} aside; it can only be removed.")

    # Holders

    @property
    def people_here(self) -> list[str]:
        """The names of those whom `everyone` means."""
        return [each.name for each in owners.living_here(self.rules, self.party)]

    def update(self, carrier: Carrier, **changes: Any) -> None:
        """Change some fields of a carrier, other than their gear."""
        carriers = (
            replace(each, **changes) if each.name == carrier.name else each for each in self.party.carriers
        )
        self.party = replace(self.party, carriers=tuple(carriers))

    def reshare(self, loads: list[Shared]) -> None:
        """Shared loads may be renamed when one comes or goes, so none stays open across that."""
        self.party = self.party.sharing([self._current(load) for load in loads])
        for name in self._opened.keys() - {each.name for each in self.party.members}:
            del self._opened[name]

    def first_name(self, name: str) -> str:
        """What a holder was called before this batch renamed them, if it did."""
        return next((first for first, last in self.renamed.items() if last == name), name)

    def claim(self, name: str, but: str = "") -> str:
        """A name for a carrier or place. It may be the one that is `but` for its letter case."""
        taken = {PARTY, *(holder.name.casefold() for holder in self.party.holders)} - {but.casefold()}
        if name.strip().casefold() in taken:
            raise BadInput(f"The name {name} is taken.")
        return name.strip()

    # Words

    @property
    def names(self) -> "Names":
        """What the reader knows of names, as the party now stands."""
        from laden.reader.likeness import Names

        return Names(self.rules, self.frozen())

    def subject(self, holder: Holder) -> str:
        """A holder at the start of a sentence: `Pyros`, `The ground`."""
        return (
            f"The {holder.name}" if isinstance(holder, Shared) or holder is self.party.ground else holder.name
        )

    def labels(self, stacks: Iterable[Stack], *obvious: str, with_contents: bool = True) -> str:
        """`3 torches and Bo's sack with what is inside`. An owner is named once, unless `obvious`."""
        counts = Counter[tuple[str, str, bool]]()
        for stack in stacks:
            name = self.rules.name_of_one(stack.entry.item) if stack.is_part else stack.entry.item
            whose = "" if not obvious or stack.owner in obvious else f"{owners.possessive(stack.owner)} "
            counts[whose, name, with_contents and bool(stack.inside)] += stack.qty
        texts, last = [], ""
        for whose, item, is_full in sorted(counts, key=lambda key: key[0]):
            label = self.rules.label(item, counts[whose, item, is_full])
            contents = " with what is inside" if is_full else ""
            texts.append(label + contents if whose == last else whose + label + contents)
            last = whose
        return listed(texts, most=11) or "nothing"

    # The party as it stands

    def frozen(self) -> Party:
        """Carriers and places that are as they were at the last report are the same objects."""
        return self._with_carriers(self._as_now(self.party.places))

    def report(self) -> Report:
        """The carriers as they stand. The places may be out of date: weighing a hoard again is slow."""
        return self._assessed(self._with_carriers(self._report.party.places))

    def _with_carriers(self, places: tuple[Place, ...]) -> Party:
        carriers, shared = self._as_now(self.party.carriers), tuple(map(self._current, self.party.shared))
        return replace(self.party, carriers=carriers, places=places, shared=shared)

    def _as_now(self, members: tuple[_Member, ...]) -> tuple[_Member, ...]:
        earlier = {each.name: each for each in self._report.party.members}

        def current(holder: _Member) -> _Member:
            opened, was = self._opened.get(holder.name), earlier.get(holder.name)
            now = replace(holder, gear=opened.gear()) if opened else holder
            return was if isinstance(was, type(now)) and was == now else now

        return tuple(map(current, members))

    def _assessed(self, party: Party) -> Report:
        """Only those who have changed since the last report are weighed again."""
        self._report = assess(party, self.rules, self._report)
        return self._report

    def checked(self) -> Report:
        """The report of the finished party. Raises BadInput if that is not a sound one."""
        check_party(party := self.frozen(), self.rules)
        return self._assessed(party)

    def restart(self, party: Party, rules: Rules) -> None:
        """Go on from a party that was made out of `frozen()`."""
        self.party, self.rules, self._opened = party, rules, {}

    def _current(self, load: Shared) -> Shared:
        if load.entry and load.name in self._opened:
            return replace(load, entry=replace(load.entry, holds=self._opened[load.name].gear()))
        return load
