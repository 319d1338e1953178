"""The game master's screen. All of it is pure.

`known` makes the party that the players know. `restoring` puts the secrets back after a player has edited
that. `retelling` finds what the players are told when the game master has edited the true one.
"""
