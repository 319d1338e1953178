"""Laden: an encumbrance engine for tabletop role-playing games. Start with `Table`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from laden.public import *  # noqa: F403
else:

    def __getattr__(name):
        # Loaded on first use, so that the command pays only for the units that it needs.
        if name not in ("public", "cli", "table") and (name == "__all__" or not name.startswith("_")):
            return getattr(import_module("laden.public"), name)
        raise AttributeError(name)
