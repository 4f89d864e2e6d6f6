"""A version for the code behind a function, found by reading that code, not by importing it.

It covers the function, every definition in this package that it names, and so on from those. Of a class, it covers the
methods whose names that code uses. What can't change a result is left out: comments and layout, docstrings, the message
of a raised error, and any argument called `description`.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from bengali_kg.base.files import checksum
from bengali_kg.warehouse.artifacts import digest_of

PACKAGE, ROOT = "bengali_kg", Path(__file__).parents[2]
# A new release of one of these can change a result.
NUMERIC = frozenset({"indic_transliteration", "lightgbm", "numpy", "rapidfuzz", "scipy", "torch", "wordfreq"})
RELATIONAL = frozenset({"duckdb", "pyarrow"})
EVERY_NAME = "*"  # stands for the statements of a module that define nothing, and so may affect anything


class Piece(NamedTuple):
    """A top-level statement, a class without its methods, or a method."""

    digest: str
    names: set[str]  # the dotted names that it uses
    attributes: set[str]
    method: str | None = None


class Module(NamedTuple):
    pieces: dict[str, list[Piece]]  # by the name that they define
    imports: dict[str, str]  # the full dotted name for each local one


def code_version(function: Callable[..., Any], libraries: frozenset[str]) -> str:
    """With the versions of those of `libraries` that the code uses."""
    digests: dict[str, list[str]] = defaultdict(list)
    pending = [f"{function.__module__}.{function.__name__}"]
    met: set[tuple[str, str]] = set()
    attributes, methods = {"save", "load"}, []  # those two are called for it

    def include(module: str, name: str, piece: Piece) -> None:
        digests[f"{name}.{piece.method}"].append(piece.digest)
        attributes.update(piece.attributes)
        pending.extend(_qualified(module, used) for used in piece.names)

    while pending:
        while pending:
            for module, name in set(_definitions(pending.pop(), libraries)) - met:
                met.add((module, name))
                if module in libraries:  # a suffix such as +cpu tells where it runs, which a task's device does too
                    digests[module] = [_version_of(module)]
                    continue
                for piece in _read(module).pieces.get(name, []):
                    if piece.method:
                        methods.append((module, name, piece))
                    else:
                        include(module, name, piece)
        for called in [found for found in methods if found[2].method in attributes]:
            methods.remove(called)
            include(*called)
    return digest_of({name: sorted(found) for name, found in digests.items()})


@cache
def package_version() -> str:
    """A hash of the whole package, with the versions of its libraries."""
    files = sorted((ROOT / PACKAGE).rglob("*.py"))
    return digest_of([*map(checksum, files), *map(_version_of, sorted(NUMERIC | RELATIONAL))])


@cache
def _version_of(library: str) -> str:
    return version(library).partition("+")[0]


def _qualified(module: str, dotted: str) -> str:
    first, dot, rest = dotted.partition(".")
    return _read(module).imports.get(first, f"{module}.{first}") + dot + rest


@cache
def _definitions(dotted: str, libraries: frozenset[str]) -> list[tuple[str, str]]:
    """The (module, name) that a full dotted name stands for. A module as a whole stands for all that it defines."""
    parts = dotted.split(".")
    if parts[0] != PACKAGE:
        return [(parts[0], EVERY_NAME)] if parts[0] in libraries else []
    length = max(length for length in range(1, len(parts) + 1) if _file(".".join(parts[:length])).is_file())
    module, names = ".".join(parts[:length]), parts[length : length + 1]
    if names and names[0] in _read(module).imports:
        return _definitions(_qualified(module, ".".join(parts[length:])), libraries)
    return [(module, name) for name in [*(names or _read(module).pieces), EVERY_NAME]]


@cache
def _file(module: str) -> Path:
    path = ROOT.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _read(module: str) -> Module:
    tree = ast.parse(_file(module).read_bytes())
    found = Module(defaultdict(list), {})
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                found.imports.update({alias.asname or alias.name.partition(".")[0]: alias.name for alias in names})
            case ast.ImportFrom(str(parent), names):
                found.imports.update({alias.asname or alias.name: f"{parent}.{alias.name}" for alias in names})
            case _:
                _drop_wording(node)
    for statement in tree.body:
        for name, piece in _pieces(statement):
            found.pieces[name].append(piece)
    return found


def _drop_wording(node: ast.AST) -> None:
    match node:
        case ast.Expr(ast.Constant(str())) | ast.keyword("description"):
            node.value = ast.Constant("")
        case ast.Raise(ast.Call(ast.Name(error))) if error.endswith("Error"):
            node.exc = None
        case ast.ClassDef(error) if error.endswith("Error"):
            node.body = []


def _pieces(statement: ast.stmt) -> Iterator[tuple[str, Piece]]:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.If(ast.Name("TYPE_CHECKING"), orelse=[]) | ast.Expr(ast.Constant()):
            pass
        # A declaration says where an asset runs and what is done with its result, and not what that is.
        case ast.Expr(ast.Call(ast.Name("add_step"))):
            pass
        case ast.FunctionDef(name):
            statement.decorator_list = [d for d in statement.decorator_list if not ast.unparse(d).startswith("asset(")]
            yield name, _piece(statement)
        case ast.ClassDef(name):
            methods = [node for node in statement.body if isinstance(node, ast.FunctionDef) and node.name[:2] != "__"]
            statement.body = [node for node in statement.body if node not in methods]
            yield name, _piece(statement)
            yield from ((name, _piece(method)._replace(method=method.name)) for method in methods)
        case _:
            names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
            defined = {node.id for node in names if isinstance(node.ctx, ast.Store)}
            yield from ((name, _piece(statement)) for name in defined or [EVERY_NAME])


def _piece(statement: ast.stmt) -> Piece:
    names, attributes, qualifiers = set(), set(), set()
    for node in ast.walk(statement):  # which meets an attribute before the name that it is of
        if isinstance(node, ast.Attribute):
            attributes.add(node.attr)
            if isinstance(node.value, ast.Name):
                names.add(f"{node.value.id}.{node.attr}")
                qualifiers.add(node.value)
        elif isinstance(node, ast.Name) and node not in qualifiers:
            names.add(node.id)
    hidden = _parameters(statement) if isinstance(statement, ast.FunctionDef) else set()
    return Piece(
        digest_of(ast.dump(statement)), {name for name in names if name.split(".")[0] not in hidden}, attributes
    )


def _parameters(function: ast.FunctionDef) -> set[str]:
    """Those that hide the module's own names, as a parameter that is named after another asset does."""
    signature = list(ast.walk(function.args))
    in_defaults = {node.id for node in signature if isinstance(node, ast.Name)}
    return {node.arg for node in signature if isinstance(node, ast.arg)} - in_defaults
