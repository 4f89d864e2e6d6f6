"""Reading facts from a package that is too slow, or too forward, to import."""

import runpy
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def constants_of(package: str, file: str) -> dict[str, Any]:
    """The names that one file of `package` defines."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"{package} is not installed", name=package)
    return runpy.run_path(str(Path(spec.origin).with_name(file)))
