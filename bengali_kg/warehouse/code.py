"""A version for the code behind an artifact, found by reading that code, not by importing it."""

import ast
from functools import cache
from importlib.metadata import version
from pathlib import Path

from bengali_kg.warehouse.artifacts import digest_of

ROOT = Path(__file__).parents[2]
NUMERIC_LIBRARIES = {"duckdb", "numpy", "pyarrow", "scipy", "torch"}  # a new release of one can change a result


def code_version(*modules: str) -> str:
    """A hash of `modules` and of all that they import from this package. Comments and layout don't count."""
    versions: dict[str, str] = {}
    pending = list(modules)
    while pending:
        if (module := pending.pop()) not in versions and (found := _inspect(module)):
            versions[module], imports = found
            pending += imports
    return digest_of(versions)


@cache
def package_version() -> str:
    """The same hash, of the whole package."""
    files = sorted((ROOT / "bengali_kg").rglob("*.py"))
    return code_version(*(".".join(file.relative_to(ROOT).with_suffix("").parts) for file in files))


@cache
def _inspect(module: str) -> tuple[str, list[str]] | None:
    """The version of a module that matters, and what it imports."""
    package = module.partition(".")[0]
    if package in NUMERIC_LIBRARIES:
        # A suffix such as +cpu tells where a build runs, which the key's device does too.
        return (version(package).partition("+")[0], []) if module == package else ("", [package])
    path = ROOT / f"{module.replace('.', '/')}.py"
    if package != "bengali_kg" or not path.is_file():
        return None
    tree, imports = ast.parse(path.read_bytes()), []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                imports += [alias.name for alias in names]
            case ast.ImportFrom(str(parent), names):
                imports += [parent, *(f"{parent}.{alias.name}" for alias in names if parent.startswith(package))]
            case ast.Expr(ast.Constant(str()) as docstring):
                docstring.value = ""
    return digest_of(ast.dump(tree)), imports
