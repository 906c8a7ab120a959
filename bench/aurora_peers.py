"""Aurora's jobs as other libraries write them.

Each function gives the same results as Aurora: extremes and sortrows with their indices, and sorts
stable. Sums are in `wide`, which on the GPU is float32: less accurate, and the peers' fastest.
"""

from collections.abc import Callable
from typing import Any

from bench.aurora_library import Job


def like_numpy(xp: Any, job: Job, wide: Any) -> Callable[..., Any]:
    """For NumPy, CuPy and jax.numpy."""
    axis, name = job.axis, job.function

    def extreme(a: Any) -> Any:
        index = getattr(a, f"arg{name}")(axis)
        if axis is None:
            return a.ravel()[index], index
        return xp.take_along_axis(a, xp.expand_dims(index, axis), axis), index

    def sortrows(a: Any) -> Any:
        order = xp.lexsort(a[::-1])
        return xp.take(a, order, axis=1), order

    def sort(a: Any) -> Any:
        is_jax = xp.__name__.startswith("jax")
        return xp.sort(a, axis, stable=True) if is_jax else xp.sort(a, axis, kind="stable")

    functions: dict[str, Callable[..., Any]] = {
        "sum": lambda a: a.sum(axis, dtype=wide),
        "mean": lambda a: a.mean(axis, dtype=wide),
        "max": extreme,
        "min": extreme,
        "immse": lambda a, b: xp.square(a.astype(wide, copy=False) - b).mean(),
        "max2": xp.fmax,
        "min2": xp.fmin,
        "max_scalar": lambda a: xp.fmax(a, 0),
        "sort": sort,
        "sortrows": sortrows,
        "fftshift": lambda a: xp.fft.fftshift(a, 1),
        "ifftshift": lambda a: xp.fft.ifftshift(a, 1),
        "fft": xp.fft.fft,
        "ifft": xp.fft.ifft,
        "inv": xp.linalg.inv,
    }
    return functions[name]


def like_torch(torch: Any, job: Job) -> Callable[..., Any]:
    axis, name = job.axis, job.function

    def extreme(a: Any) -> Any:
        return tuple(getattr(a.view(-1) if axis is None else a, name)(axis or 0))

    def sortrows(a: Any) -> Any:
        order = a[-1].argsort(stable=True)
        for j in range(len(a) - 2, -1, -1):
            order = order[a[j][order].argsort(stable=True)]
        return a[:, order], order

    functions: dict[str, Callable[..., Any]] = {
        "sum": lambda a: a.sum(axis),
        "mean": lambda a: a.mean(axis),
        "max": extreme,
        "min": extreme,
        "immse": torch.nn.functional.mse_loss,
        "max2": torch.fmax,
        "min2": torch.fmin,
        "max_scalar": lambda a: a.clamp_min(0),
        "sort": lambda a: a.sort(dim=axis, stable=True).values,
        "sortrows": sortrows,
        "fftshift": lambda a: torch.fft.fftshift(a, 1),
        "ifftshift": lambda a: torch.fft.ifftshift(a, 1),
        "fft": torch.fft.fft,
        "ifft": torch.fft.ifft,
        "inv": torch.linalg.inv,
    }
    return functions[name]
