"""Choosing a device without importing torch, which takes seconds that a run with nothing to train should not pay."""

import ctypes
import os
from concurrent.futures import Executor, ThreadPoolExecutor

from bengali_kg.errors import UserError
from bengali_kg.unimported import constants_of


def resolve_device(device: str) -> str:
    """`cpu` or `cuda`, given either of those or `auto`."""
    if device == "cpu":
        return "cpu"
    obstacle = _cuda_obstacle()
    if obstacle and device == "cuda":
        raise UserError(f"Can't use --device cuda: {obstacle}. Use --device cpu.")
    return "cpu" if obstacle else "cuda"


def local_executor(device: str, workers: int | None = None, most: int | None = None) -> Executor:
    """One task to a core, or one at a time on a GPU. Threads suffice, since torch computes outside the GIL."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return ThreadPoolExecutor(
        workers or (1 if device == "cuda" else min(cores, most or cores)), initializer=_prepare_thread
    )


def _prepare_thread() -> None:
    import torch

    # One thread keeps the order of sums, and so the bytes, the same whatever the number of cores.
    torch.set_num_threads(1)
    # A softmax leaves many denormal numbers, which some processors handle very slowly.
    torch.set_flush_denormal(True)


def _cuda_obstacle() -> str | None:
    built_for = constants_of("torch", "version.py")["cuda"]
    if not built_for:
        return "the installed torch was built without CUDA"
    try:
        driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return "no NVIDIA driver is installed"
    cards, version = ctypes.c_int(), ctypes.c_int()
    if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(cards)) or not cards.value:
        return "the NVIDIA driver finds no card"
    driver.cuDriverGetVersion(ctypes.byref(version))
    if version.value // 1000 < int(built_for.split(".")[0]):
        return f"the NVIDIA driver is too old for this torch, which needs CUDA {built_for}"
    return None
