"""What this machine can compute on. Only a card makes it import torch, which a run with nothing to do can spare."""

import ctypes
import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.recipe import Recipe, SoftmaxRecipe


class Cards(NamedTuple):
    usable: list[int]  # by their index in torch
    present: int
    problem: str = ""  # why none is usable


class Hardware(NamedTuple):
    cores: int
    native_bf16: bool
    cards: int  # that can be used
    no_cards_because: str = ""
    unusable_cards: int = 0

    @classmethod
    def here(cls) -> "Hardware":
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        usable, present, problem = find_cards()
        return cls(cores, has_native_bf16(), len(usable), problem, present - len(usable))

    def device(self, wanted: str) -> str:
        """`cpu` or `cuda`, given either of those or `auto`."""
        if wanted == "cuda" and not self.cards:
            raise UserError(f"Can't use --device cuda: {self.no_cards_because}. Use --device cpu.")
        return "cuda" if self.cards and wanted != "cpu" else "cpu"


def has_native_bf16() -> bool:
    cpuinfo = Path("/proc/cpuinfo")
    return cpuinfo.exists() and bool({b"avx512_bf16", b"amx_bf16"} & set(cpuinfo.read_bytes().split()))


def settled(recipe: Recipe, device: str, native_bf16: bool) -> Recipe:
    """`recipe` with a precision in the place of `auto`."""
    if isinstance(recipe, SoftmaxRecipe) and recipe.precision == "auto":
        return replace(recipe, precision="bf16" if device == "cpu" and native_bf16 else "fp32")
    return recipe


@cache
def find_cards() -> Cards:
    try:
        driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return Cards([], 0, "no NVIDIA driver is installed")
    count, version = ctypes.c_int(), ctypes.c_int()
    if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)) or not count.value:
        return Cards([], 0, "the NVIDIA driver finds no card")

    import torch

    if not (built_for := torch.version.cuda):
        return Cards([], count.value, "the installed torch was built without CUDA")
    driver.cuDriverGetVersion(ctypes.byref(version))
    if version.value // 1000 < int(built_for.split(".")[0]) or not torch.cuda.is_available():
        return Cards([], count.value, f"the NVIDIA driver does not suit this torch, which needs CUDA {built_for}")
    kernels, capabilities = torch.cuda.get_arch_list(), list(map(torch.cuda.get_device_capability, range(count.value)))
    if usable := [card for card, capability in enumerate(capabilities) if has_kernels(capability, kernels)]:
        return Cards(usable, count.value)
    major, minor = capabilities[0]
    return Cards([], count.value, f"the card is sm_{major}{minor}, and this torch has kernels for {', '.join(kernels)}")


def has_kernels(capability: tuple[int, int], kernels: list[str]) -> bool:
    """Machine code (sm_80) runs on later cards of the same generation, and PTX (compute_80) on all later ones."""
    for kernel in kernels:
        form, _, number = kernel.partition("_")
        major, minor = divmod(int(number.rstrip("af")), 10)
        if (major, minor) <= capability and (form == "compute" or major == capability[0]):
            return True
    return False
