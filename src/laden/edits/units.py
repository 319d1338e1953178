"""Changing the unit that a party's weights are in."""

from typing import ClassVar

from msgspec.structs import replace

from laden.edits.draft import Draft
from laden.edits.edit import Edit
from laden.model.amounts import Amount, exact, ratio
from laden.model.party import Carrier, Entry


class PlayIn(Edit, frozen=True):
    """Play in another unit of weight. Every weight that the party gives itself is converted."""

    says_what_is_so: ClassVar[bool] = True
    unit: str

    def make(self, draft: Draft) -> None:
        rules, party = draft.rules.in_unit(self.unit), draft.frozen()
        factor = ratio(rules.scale, draft.rules.scale)

        def weight(figure: Amount | None) -> Amount | None:
            return figure and exact(figure * factor)

        def entry(old: Entry) -> Entry:
            figures = {key: weight(getattr(old, key)) for key in ("weight", "capacity", "free")}
            return replace(old, holds=tuple(map(entry, old.holds)), **figures)

        def carrier(old: Carrier) -> Carrier:
            body = {"body": weight(old.traits["body"])} if "body" in old.traits else {}
            return replace(old, traits=old.traits | body)

        party = party.with_each_entry(lambda each, _: entry(each))
        draft.restart(replace(party, carriers=tuple(map(carrier, party.carriers)), unit=rules.unit), rules)
        draft.said.append(f"Weights are now in {rules.file.load.unit}.")
