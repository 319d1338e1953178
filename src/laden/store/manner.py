"""How a table's edits are made: under what name, with what rights, and whether for real."""

from msgspec import Struct

from laden.edits.change import Change
from laden.model.errors import Refused


class Manner(Struct, frozen=True):
    """`Table.acting` explains each of these."""

    who: str = ""
    force: bool = False
    dry_run: bool = False
    player: bool = False
    seen: str = ""
    outcome: str = ""

    def check_outcome(self, change: Change) -> None:
        """Raises Refused if a change does something else than the one that was shown."""
        if self.outcome and self.outcome != change.outcome:
            raise Refused(
                "The party has changed, and this would no longer do what was shown. "
                "Nothing was done; look again."
            )
