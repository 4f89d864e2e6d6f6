"""The settings that name files and URLs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bengali_kg.base.files import absolute
from bengali_kg.settings.model import LEXICONS, Layer
from bengali_kg.wordnet.parallel import lasting_parallel, public_parallel
from bengali_kg.wordnet.sources import lasting_name, public_name


def lasting_places(layer: Mapping[str, Any], base: Path) -> Layer:
    """Those of `layer`, in a form that means the same from any working folder. A relative path starts at `base`."""
    given = {key: value for key, value in layer.items() if value is not None}
    places: Layer = {
        key: list({str(absolute(file, base)): None for file in given[key]}) for key in given.keys() & LEXICONS
    }
    if "source" in given:
        places["source"] = lasting_name(given["source"], base)
    if "encoder" in given:  # a name, unless there is such a folder
        folder = absolute(given["encoder"], base)
        places["encoder"] = str(folder) if given["encoder"] and folder.is_dir() else given["encoder"]
    if "parallel" in given:
        places["parallel"] = lasting_parallel(given["parallel"], base)
    return places


def without_secrets(layer: Mapping[str, Any]) -> dict[str, str]:
    """Those of `layer` that have a URL with a password or a token, each as it may be shown."""
    shown = {}
    if isinstance(source := layer.get("source"), str) and public_name(source := source.strip()) != source:
        shown["source"] = public_name(source)
    parallel = [item.strip() for item in layer.get("parallel") or [] if "://" in item]
    if any(public_name(url) != url for item in parallel if (url := item.partition("=")[2].strip())):
        shown["parallel"] = " ".join(public_parallel(layer["parallel"]))
    return shown
