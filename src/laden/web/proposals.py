"""The plans that pages have been shown, kept until someone carries one out."""

import secrets
from threading import Lock

from laden.model.errors import Refused
from laden.model.party import Party
from laden.planner.plans import Plan

_MOST = 40


class Proposals:
    """A plan holds a whole report, so none is kept twice, or once the party has moved on from it."""

    def __init__(self) -> None:
        self._plans: dict[str, Plan] = {}
        self._turn = Lock()

    def keep(self, plan: Plan, party: Party) -> str:
        """The token by which a form names it. `party` is the present one."""
        with self._turn:
            fresh = [each for each in self._plans.items() if each[1].change.before.party is party]
            same = (token for token, kept in fresh if (kept.title, kept.edits) == (plan.title, plan.edits))
            token = next(same, None) or secrets.token_hex(8)
            self._plans = {each: kept for each, kept in fresh[-_MOST:] if each != token} | {token: plan}
        return token

    def recall(self, token: str) -> Plan:
        """Raises Refused if it is no longer kept."""
        if not (plan := self._plans.get(token)):
            raise Refused("The party has changed since that plan was made, or it is too old. Ask again.")
        return plan
