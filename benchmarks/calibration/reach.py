"""What a change can affect, read from the source: the modules that import it, and the names that use it."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.util import resolve_name
from pathlib import Path

from benchmarks.calibration.mutator import defined_by


def module_of(path: str) -> str:
    return ".".join(Path(path).with_suffix("").parts).removesuffix(".__init__")


class Reach:
    """Names are dotted in full. The id of a claim counts as a name that uses the claim's function."""

    def __init__(self, sources: dict[str, str]) -> None:
        self._importers: dict[str, set[str]] = defaultdict(set)
        self._users: dict[str, set[str]] = defaultdict(set)
        for path, source in sources.items():
            module, tree = module_of(path), ast.parse(source)
            imports = list(_imports(tree, package=".".join(Path(path).parent.parts)))
            for name, origin, meaning in imports:
                self._importers[origin].add(module)
                self._importers[meaning].add(module)
                self._users[meaning].add(f"{module}.{name}")
            self._read_uses(module, tree, {name: meaning for name, _, meaning in imports})

    def modules(self, path: str) -> set[str]:
        """This module and all that import it, however indirectly."""
        return _closure([module_of(path)], self._importers)

    def names(self, path: str, definitions: Iterable[str]) -> set[str]:
        """These top-level names and all that mention them, however indirectly."""
        return _closure((f"{module_of(path)}.{name}" for name in definitions), self._users)

    def _read_uses(self, module: str, tree: ast.Module, imported: dict[str, str]) -> None:
        for statement in tree.body:
            users = {f"{module}.{name}" for name in defined_by(statement)}
            for node in ast.walk(statement):
                match node:
                    case ast.Name(name):
                        self._users[f"{module}.{name}"] |= users
                    case ast.Attribute(ast.Name(name), attribute) if name in imported:
                        self._users[f"{imported[name]}.{attribute}"] |= users
                    case ast.Call(ast.Attribute(ast.Name("topic"), "claim"), [ast.Constant(id), *_]):
                        self._users[f"{module}.{statement.name}"].add(id)


def _imports(tree: ast.Module, package: str) -> Iterator[tuple[str, str, str]]:
    """For each import, wherever it stands: the name it binds, the module it names, and what it means."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.asname or alias.name, alias.name, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield from (
                (alias.asname or alias.name, origin, f"{origin}.{alias.name}") for alias in node.names
            )


def _closure(start: Iterable[str], edges: dict[str, set[str]]) -> set[str]:
    found, newest = set(), set(start)
    while newest:
        found |= newest
        newest = {target for name in newest for target in edges.get(name, ())} - found
    return found
