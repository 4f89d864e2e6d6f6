"""What this machine can compute on, found without torch: a run with nothing to train should not pay for its import."""

import ctypes
import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bengali_kg.embedding.recipe import Recipe, SoftmaxRecipe
from bengali_kg.errors import UserError
from bengali_kg.unimported import constants_of


class Hardware(NamedTuple):
    cores: int
    native_bf16: bool
    cards: int
    no_cards_because: str = ""

    @classmethod
    def here(cls) -> "Hardware":
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        flags = set(cpuinfo.read_bytes().split()) if (cpuinfo := Path("/proc/cpuinfo")).exists() else set()
        return cls(cores, bool(flags & {b"avx512_bf16", b"amx_bf16"}), *_cards())

    def device(self, wanted: str) -> str:
        """`cpu` or `cuda`, given either of those or `auto`."""
        if wanted == "cuda" and not self.cards:
            raise UserError(f"Can't use --device cuda: {self.no_cards_because}. Use --device cpu.")
        return "cuda" if self.cards and wanted != "cpu" else "cpu"

    def settled(self, recipe: Recipe, device: str) -> Recipe:
        """`recipe` with a precision in the place of `auto`."""
        if isinstance(recipe, SoftmaxRecipe) and recipe.precision == "auto":
            return replace(recipe, precision="bf16" if device == "cpu" and self.native_bf16 else "fp32")
        return recipe


@cache
def _cards() -> tuple[int, str]:
    built_for = constants_of("torch", "version.py")["cuda"]
    if not built_for:
        return 0, "the installed torch was built without CUDA"
    try:
        driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return 0, "no NVIDIA driver is installed"
    cards, version = ctypes.c_int(), ctypes.c_int()
    if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(cards)) or not cards.value:
        return 0, "the NVIDIA driver finds no card"
    driver.cuDriverGetVersion(ctypes.byref(version))
    if version.value // 1000 < int(built_for.split(".")[0]):
        return 0, f"the NVIDIA driver is too old for this torch, which needs CUDA {built_for}"
    return cards.value, ""
