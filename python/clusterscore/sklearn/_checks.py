"""The refusals that programs written for scikit-learn expect, in the words that they match on."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._reader import from_tensor, is_array, is_array_like


class InvalidParameterError(ValueError, TypeError):
    """An argument has a type or a value that the function does not take."""


def parameter(name: str, value: object, holds: bool, wanted: str) -> None:
    if not holds:
        raise InvalidParameterError(f"The {name!r} parameter must be {wanted}. Got {value!r} instead.")


def array(name: str, values: Any) -> NDArray[Any]:
    sized = hasattr(values, "__len__") or is_array(values)
    parameter(
        name, values, sized and is_array_like(values) and not isinstance(values, str | bytes), "an array-like"
    )
    converted = np.asarray(from_tensor(values))
    if converted.dtype.kind == "f" and not np.isfinite(converted).all():
        found = "NaN" if np.isnan(converted).any() else "infinity"
        raise ValueError(f"Input {name} contains {found}.")
    if converted.dtype == object and any(isinstance(x, float) and x != x for x in converted.flat):
        raise ValueError(f"Input {name} contains NaN.")
    return converted


def same_length(first: int, second: int) -> None:
    if first != second:
        raise ValueError(f"Found input variables with inconsistent numbers of samples: [{first}, {second}]")


def clusterings(labels_true: Any, labels_pred: Any) -> int:
    """Refuses or warns as scikit-learn does, and returns the number of items."""
    arrays = {
        "labels_true": array("labels_true", labels_true),
        "labels_pred": array("labels_pred", labels_pred),
    }
    for name, labels in arrays.items():
        if labels.ndim != 1:
            raise ValueError(f"{name} must be 1D: shape is {labels.shape!r}")
        if labels.dtype.kind == "f" and (labels % 1).any():
            message = f"Clustering metrics expects discrete values but received continuous values for {name}"
            warnings.warn(message, UserWarning, stacklevel=4)
    same_length(*map(len, arrays.values()))
    return len(arrays["labels_true"])
