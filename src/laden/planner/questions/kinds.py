"""Every question. A command imports only its own, since most of its time is imports."""

from laden.planner.questions.balance import Balance
from laden.planner.questions.lift import Lift
from laden.planner.questions.lighten import Lighten
from laden.planner.questions.loot import Loot
from laden.planner.questions.rescue import Rescue
from laden.planner.questions.split import Split

__all__ = ["Balance", "Lift", "Lighten", "Loot", "Question", "Rescue", "Split"]

Question = Balance | Loot | Lighten | Rescue | Lift | Split
