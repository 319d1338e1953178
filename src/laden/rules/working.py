"""A formula's working, as a player would write it: only the branch that was taken, with the figures in it."""

import ast
import math

from laden.model.amounts import shown
from laden.rules.formulas import Formula, Scope, evaluate
from laden.rules.ruleset import Rules

# Each sign, with how tightly it binds.
_SIGNS: dict[type, tuple[str, int]] = {
    ast.Or: ("or", 1),
    ast.And: ("and", 2),
    ast.Eq: ("is", 3),
    ast.NotEq: ("is not", 3),
    ast.Lt: ("is below", 3),
    ast.LtE: ("is at most", 3),
    ast.Gt: ("is above", 3),
    ast.GtE: ("is at least", 3),
    ast.Add: ("+", 4),
    ast.Sub: ("-", 4),
    ast.Mult: ("×", 5),
    ast.Div: ("/", 5),
    ast.FloorDiv: ("in whole parts of", 5),
    ast.Mod: ("left over from", 5),
    ast.Pow: ("to the power", 6),
}
_ROUNDING = {"floor": "rounded down", "ceil": "rounded up", "round": "rounded", "abs": "without its sign"}
_LOOSEST, _TIGHTEST = 0, 7


def working(rules: Rules, formula: Formula, scope: Scope) -> str:
    """`15 × strength 16 × size factor 1`. Nothing for a plain number."""
    writer = _Writer(rules, scope)
    sums = writer.text(formula.tree, _LOOSEST)
    return ", ".join([*([sums] if any(map(str.isalpha, sums)) else []), *dict.fromkeys(writer.reasons)])


class _Writer:
    def __init__(self, rules: Rules, scope: Scope) -> None:
        self.rules, self.scope = rules, scope
        self.reasons: list[str] = []

    def text(self, node: ast.expr, tightness: int) -> str:
        """In brackets, if it binds less tightly than its place needs."""
        text, binds = self._written(node)
        return f"({text})" if binds < tightness else text

    def _term(self, node: ast.expr, tightness: int) -> str:
        """In a sum, a switch is the figure that it counts as."""
        trait = self.rules.file.traits.get(node.id) if isinstance(node, ast.Name) else None
        if trait and trait.switch and isinstance(node, ast.Name):
            return f"{node.id.replace('_', ' ')} {self.scope[node.id]}"
        return self.text(node, tightness)

    def _written(self, node: ast.expr) -> tuple[str, int]:
        match node:
            case ast.Name(name):
                return self.rules.figure_text(name, self.scope[name]), _TIGHTEST
            case ast.BinOp(left, operator, right):
                sign, binds = _SIGNS[type(operator)]
                return f"{self._term(left, binds)} {sign} {self._term(right, binds + 1)}", binds
            case ast.Compare(left, operators, others):
                pairs = zip(operators, others, strict=True)
                rest = (f"{_SIGNS[type(operator)][0]} {self.text(other, 4)}" for operator, other in pairs)
                return " ".join([self.text(left, 4), *rest]), 3
            case ast.BoolOp(operator, parts):
                sign, binds = _SIGNS[type(operator)]
                # A test that something is not so holds for nearly everyone, and explains nothing.
                told = [part for part in parts if not isinstance(part, ast.UnaryOp)] or parts
                return f" {sign} ".join(self.text(part, binds) for part in told), binds
            case ast.UnaryOp(operator, part):
                sign = {ast.Not: "not ", ast.USub: "-"}.get(type(operator), "")
                return sign + self.text(part, _TIGHTEST), _TIGHTEST
            case ast.IfExp(test, then, otherwise):
                if not evaluate(test, self.scope):
                    return self._written(otherwise)
                self.reasons.append(f"as {self.text(test, _LOOSEST)}")
                return self._written(then)
            case ast.Call(ast.Name(function), arguments):
                return self._call(function, arguments)
        return shown(evaluate(node, self.scope)), _TIGHTEST

    def _call(self, function: str, arguments: list[ast.expr]) -> tuple[str, int]:
        if function in _ROUNDING:
            return f"{self.text(arguments[0], _LOOSEST)}, {_ROUNDING[function]}", _LOOSEST
        if function in ("min", "max"):
            return self._extreme(function, arguments)
        selector, figure = arguments[0], evaluate(arguments[0], self.scope)
        names = [node.id for node in ast.walk(selector) if isinstance(node, ast.Name)]
        told = names[:1] + [name for name in names[1:] if self.scope[name]]
        self.reasons += [f"for {self.rules.figure_text(name, self.scope[name])}" for name in told]
        if not isinstance(table := arguments[1], ast.Dict):
            return self._written(arguments[1:][max(0, min(math.floor(figure), len(arguments) - 2))])
        rows = {
            evaluate(key, self.scope): row for key, row in zip(table.keys, table.values, strict=True) if key
        }
        beyond = [*arguments[2:], rows[max(rows)]][0]
        return self._written(
            next((rows[threshold] for threshold in sorted(rows) if figure <= threshold), beyond)
        )

    def _extreme(self, function: str, arguments: list[ast.expr]) -> tuple[str, int]:
        """A bound that did not bite is left out; one that did is named after what it bounded."""
        figures = [evaluate(each, self.scope) for each in arguments]
        result = min(figures) if function == "min" else max(figures)
        winner = [each for each, figure in zip(arguments, figures, strict=True) if figure == result][-1]
        if not isinstance(winner, ast.Constant):
            return self._written(winner)
        others = " and ".join(self.text(each, 3) for each in arguments if each is not winner)
        return f"{others}, but at {'most' if function == 'min' else 'least'} {shown(result)}", _LOOSEST
