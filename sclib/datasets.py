"""Signals to learn from: patches of images, and synthetic co-sparse signals."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from . import _kernels
from . import _validate as check
from ._arrays import Array, depth, unit_rows
from ._scalars import Seed
from ._warnings import warn_user

__all__ = ["cosparse_signals", "image_patches"]

_LUMA = np.array([0.2126, 0.7152, 0.0722])  # ITU-R BT.709
_FLAT = 1e-12  # contrast this small, relative to a patch's brightness, is round-off
_FLAT_IN_FLOAT32 = 4 * 2.0**-23  # for each pixel
_PATCHES_PER_BLOCK = 2048
_SIGNALS_PER_BLOCK = 512
_IN_PIECES = "draw them in pieces, into a memory-mapped file"


def image_patches(
    images: Iterable[ArrayLike],
    size: int | Sequence[int],
    n: int,
    rng: Seed,
    *,
    balance: str = "area",
    min_contrast: float = 0,
    return_groups: bool = False,
) -> Any:
    """Draw n patches independently, by default uniformly from all positions in all the images.

    Each patch has its mean removed and is scaled to length one. A flat patch becomes zero.

    Parameters
    ----------
    images : list of arrays, or one array
        Of any sizes and on any scale. Up to four channels are read as grey, grey and alpha, RGB or
        RGBA, and turned grey, ignoring alpha. An array is not copied.
    size : int or tuple of int
        The side of a square patch, or a length for each axis of the images: (8, 8, 3) is colour.
    n : int
    rng : Generator or seed
    balance : {"area", "image"}
        With "image", each patch first picks an image, all with the same chance, and then a
        position in it. With "area", a large image supplies more patches than a small one.
    min_contrast : float
        A patch whose standard deviation is below this, in the units of its image, counts as flat.
        Otherwise faint noise is scaled up to length one, and weighs as much as an edge.
    return_groups : bool
        Also return the index of each patch's image, for the ``groups`` of a certificate. Use it
        with ``balance="image"``: by area, small images may get no patch, and a warning says so.

    Returns
    -------
    (n, pixels) array
        One patch in each row, flattened in C order. With ``return_groups``, a pair: that, and an
        (n,) array of integers.

    Examples
    --------
    All patches of a ramp are the same, once their means are removed:

    >>> import numpy as np
    >>> from sclib.datasets import image_patches
    >>> ramp = np.tile(np.arange(5), (5, 1))
    >>> image_patches([ramp], size=2, n=2, rng=0)
    array([[-0.5,  0.5, -0.5,  0.5],
           [-0.5,  0.5, -0.5,  0.5]])
    """
    sides = size if depth(size) else (size, size)
    shape = check.counts("size", sides, "pass the side of a patch, or a length for each axis")
    n = check.count("n", n)
    generator = check.generator("rng", rng)
    check.one_of("balance", balance, ("area", "image"))
    min_contrast = check.nonnegative("min_contrast", min_contrast)
    check.flag("return_groups", return_groups)
    check.fits_in_memory(f"Drawing n={n:,} patches", n * (2 * math.prod(shape) + 8), _IN_PIECES)
    checked = _checked_images(images, shape)

    grids = [tuple(np.subtract(image.shape[: len(shape)], shape) + 1) for image in checked]
    groups, positions = _draw_positions(np.prod(grids, axis=1), n, balance, generator)
    if return_groups and balance == "area":
        _warn_of_missing_images(groups, grids)
    patches = np.empty((n, math.prod(shape)))
    for index, (image, grid) in enumerate(zip(checked, grids, strict=True)):
        here = np.flatnonzero(groups == index)
        for first in range(0, len(here), _PATCHES_PER_BLOCK):
            rows = here[first : first + _PATCHES_PER_BLOCK]
            grey = _grey_patches(image, shape, np.unravel_index(positions[rows], grid))
            patches[rows] = _normalised(grey, _round_off(image, shape), min_contrast)
    return (patches, groups) if return_groups else patches


def _warn_of_missing_images(groups: Array, grids: list[tuple[int, ...]]) -> None:
    missing = len(grids) - len(np.unique(groups))
    if missing and len(set(map(math.prod, grids))) > 1:
        warn_user(
            f"No patch is from {missing:,} of the {len(grids):,} images, and small images are left "
            'out most often. So these groups are no fair sample: pass balance="image".'
        )


def _draw_positions(
    counts: Array, n: int, balance: str, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Return the image of each patch, and which of that image's ``counts`` positions it has."""
    if balance == "image":
        groups = rng.integers(len(counts), size=n)
        return groups, rng.integers(counts[groups])
    starts = np.cumsum([0, *counts])
    positions = rng.integers(starts[-1], size=n)
    groups = np.searchsorted(starts, positions, side="right") - 1
    return groups, positions - starts[groups]


def _grey_patches(image: Array, shape: tuple[int, ...], corners: tuple[Array, ...]) -> Array:
    """Only the patches are converted, so that a large image is never copied."""
    windows = sliding_window_view(image, shape, axis=tuple(range(len(shape))))
    patches = windows[corners].astype(np.float64)
    if _has_channels(image, shape):
        channels = np.ascontiguousarray(np.moveaxis(patches, 1, -1))
        patches = channels[..., :3] @ _LUMA if image.shape[-1] >= 3 else channels[..., 0]
    return np.ascontiguousarray(patches).reshape(len(patches), -1)


def _round_off(image: Array, shape: tuple[int, ...]) -> float:
    """The length of a centred patch, relative to its brightness, that round-off alone can give."""
    if image.dtype.kind == "f" and image.itemsize <= 4:
        return _FLAT_IN_FLOAT32 * math.sqrt(math.prod(shape))
    return _FLAT


def _normalised(patches: Array, round_off: float, min_contrast: float) -> Array:
    brightness = np.abs(patches).max(axis=1, keepdims=True)
    patches /= np.where(brightness > 0, brightness, 1)
    patches -= patches.mean(axis=1, keepdims=True)
    length = np.linalg.norm(patches, axis=1, keepdims=True)
    deviation = length / math.sqrt(patches.shape[1]) * brightness
    return patches / np.where((length > round_off) & (deviation >= min_contrast), length, np.inf)


def _has_channels(image: Array, shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 and image.ndim == 3 and image.shape[-1] <= 4


def _checked_images(images: Iterable[ArrayLike], shape: tuple[int, ...]) -> list[Array]:
    if isinstance(images, np.ndarray):
        if images.ndim <= len(shape) or _has_channels(images, shape):
            images = [images]
        elif len(shape) == 2 and images.ndim == 3 and min(images.shape[:2]) > 2 * images.shape[2]:
            raise ValueError(
                f"images has shape {images.shape}, like one image with {images.shape[2]} bands, "
                f"which holds no patch of size={shape}: pass a size with three lengths, or "
                "list(images) if it is a stack of images."
            )
    if not isinstance(images, Iterable) or isinstance(images, str):
        raise check.refuse("images", images, "pass a list of arrays")
    checked = []
    for index, raw in enumerate(images):
        image = check.uncopied(f"images[{index}]", raw)
        sides = image.shape[:-1] if _has_channels(image, shape) else image.shape
        if len(sides) != len(shape) or np.less(sides, shape).any():
            raise ValueError(
                f"images[{index}] has shape {image.shape}, which holds no patch of size={shape}: "
                f"pass a list of images with {len(shape)} axes, each at least that large."
            )
        checked.append(image)
    if not checked:
        raise ValueError("images is empty: pass at least one image.")
    return checked


def cosparse_signals(
    operator: ArrayLike, n: int, cosparsity: int, noise: float, rng: Seed
) -> Array:
    """Draw n signals, each orthogonal to ``cosparsity`` random rows of the operator, plus noise.

    A signal is uniform on the unit sphere of the null space of its rows, which may depend on
    each other. The noise is added last and takes signals outside the unit ball: their squared
    length has mean ``1 + p * noise**2``.

    Parameters
    ----------
    operator : (d, p) array
        For a separable operator, the Kronecker product of its factors.
    n : int
    cosparsity : int
        At most d, and less than p.
    noise : float
        The standard deviation of the Gaussian noise on each entry.
    rng : Generator or seed

    Returns
    -------
    (n, p) array

    Examples
    --------
    >>> import numpy as np
    >>> from sclib.datasets import cosparse_signals
    >>> X = cosparse_signals(np.eye(5), n=4, cosparsity=3, noise=0, rng=0)
    >>> (abs(X) < 1e-12).sum(axis=1), np.linalg.norm(X, axis=1)
    (array([3, 3, 3, 3]), array([1., 1., 1., 1.]))
    """
    rows = unit_rows("operator", check.matrix("operator", operator))
    d, p = rows.shape
    n = check.count("n", n)
    cosparsity = check.count("cosparsity", cosparsity, minimum=0)
    noise = check.nonnegative("noise", noise)
    generator = check.generator("rng", rng)
    if cosparsity > min(d, p - 1):
        remedy = f"an operator of shape {rows.shape} allows at most {min(d, p - 1)}"
        raise check.refuse("cosparsity", cosparsity, remedy)
    request = f"Drawing n={n:,} signals from an operator of {d:,} rows"
    check.fits_in_memory(request, n * p + d * d, _IN_PIECES)

    # Normal draws take most of the time, and this is NumPy's fastest source of bits.
    generator = np.random.Generator(np.random.SFC64(generator.integers(2**63, size=4)))
    gram = np.einsum("ik,jk->ij", rows, rows)  # BLAS rounds differently on more threads
    signals = np.empty((n, p))
    for first in range(0, n, _SIGNALS_PER_BLOCK):
        block = signals[first : first + _SIGNALS_PER_BLOCK]
        cosupports = _kernels.cosparse.choose(d, generator.random((len(block), cosparsity)))
        generator.standard_normal(out=block)
        _kernels.cosparse.project(rows, gram, cosupports, block)
        errors = generator.standard_normal(block.shape)
        errors *= noise
        block += errors
    return signals
