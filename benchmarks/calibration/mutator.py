"""Small faults to plant in source code: a constant, a sign, a comparison or an off-by-one."""

import ast
import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

Scope: TypeAlias = Callable[[ast.stmt], Iterable[ast.AST]]
"""Picks the nodes of a top-level statement that may be changed."""

_SIGNS = {ast.Add: ast.Sub, ast.Sub: ast.Add}
_COMPARISONS = {ast.Lt: ast.LtE, ast.Gt: ast.GtE, ast.Eq: ast.NotEq}
_COMPARISONS |= {new: old for old, new in _COMPARISONS.items()}


@dataclass(frozen=True)
class Mutant:
    name: str
    """It stays the same when other lines are edited."""
    path: str
    line: int
    definitions: tuple[str, ...]
    """The top-level names whose code is changed."""
    before: str
    after: str
    """The changed lines, as they were and as they are."""
    source: str

    def __str__(self) -> str:
        return f"{self.name} {self.path}:{self.line}\n  - {self.before}\n  + {self.after}"


def whole(node: ast.AST) -> Iterator[ast.AST]:
    """This node and those under it, without the wording of messages."""
    if not isinstance(node, ast.Raise | ast.JoinedStr):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from whole(child)


def conditions(statement: ast.stmt) -> Iterator[ast.AST]:
    """What a claim asserts: the first argument of each ``case``."""
    for node in ast.walk(statement):
        if _calls(node, "case") and node.args:
            yield from whole(node.args[0])


def mathematics(statement: ast.stmt) -> list[ast.AST]:
    """All of a theorem but what cannot make it false: a lemma's grid, and a lower limit that would rise."""
    spared = set()
    for node in ast.walk(statement):
        match node:
            case ast.Call(ast.Name("Lemma"), [_, _, _, grid]):
                spared.update(ast.walk(grid))
            case ast.Call(ast.Name("integer" | "real"), [_, ast.Constant() as low, *_]):
                spared.add(low)
    return [node for node in whole(statement) if node not in spared]


def mutants(path: str, source: str, scope: Scope = whole) -> Iterator[Mutant]:
    """Every mutant of one module. Each differs from it in one place."""
    lines, seen = source.encode().splitlines(keepends=True), Counter()  # Columns count bytes.
    for statement in ast.parse(source).body:
        definitions = defined_by(statement)
        changes = [(node, change) for node in scope(statement) for change in _changes(node)]
        for node, change in changes:
            first, last = node.lineno - 1, node.end_lineno - 1
            text = ast.unparse(change)
            text = text if isinstance(change, ast.Constant | ast.Call | ast.stmt) else f"({text})"
            new = lines[first][: node.col_offset] + text.encode() + lines[last][node.end_col_offset :]
            before, after = (" ".join(b.decode().split()) for b in (b"".join(lines[first : last + 1]), new))
            changed = b"".join([*lines[:first], new, *lines[last + 1 :]]).decode()
            seen[key := (path, definitions, before, after)] += 1
            yield Mutant(_digest(key, seen[key])[:8], path, node.lineno, definitions, before, after, changed)


def shuffled(population: Iterable[Mutant], seed: int) -> list[Mutant]:
    """In a random order, so that any start of it is a random sample. Edits elsewhere barely change it."""
    return sorted(population, key=lambda mutant: _digest(seed, mutant.name))


def defined_by(statement: ast.stmt) -> tuple[str, ...]:
    """The names that a top-level statement binds. If it binds none, it may alter any that it mentions."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return (statement.name,)
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    bound = [name for name in names if isinstance(name.ctx, ast.Store)]
    return tuple(name.id for name in bound or names)


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(value) if type(value) in (int, float):
            yield ast.Constant(2 * value if isinstance(value, float) and value else value + 1)
        case ast.UnaryOp(ast.USub(), operand):
            yield operand
        case ast.BinOp(left, op, right) if type(op) in _SIGNS:
            yield ast.BinOp(left, _SIGNS[type(op)](), right)
        case ast.AugAssign(target, op, value) if type(op) in _SIGNS:
            yield ast.AugAssign(target, _SIGNS[type(op)](), value)
        case ast.Compare(left, ops, others):
            for i, op in enumerate(ops):
                if type(op) in _COMPARISONS:
                    yield ast.Compare(left, [*ops[:i], _COMPARISONS[type(op)](), *ops[i + 1 :]], others)
        case ast.Call(function, [*start, stop]) if _calls(node, "range") and len(start) < 2:
            yield ast.Call(function, [*start, ast.BinOp(stop, ast.Sub(), ast.Constant(1))], [])


def _calls(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == name


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
