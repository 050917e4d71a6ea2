"""Keyword arguments that several functions share."""

from __future__ import annotations

import operator
import sys
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, TypedDict

from ._native import Options

Metrics = str | Iterable[str] | None
Noise = Literal["unassigned", "singletons", "cluster", "drop"]
# One label or several.
NoiseLabels = str | float | Iterable[str | float] | None
Missing = Literal["error", "singletons", "drop"]
Sampling = Literal["by-size", "uniform"]
Resample = Literal["classes", "items"]
Distance = Literal["euclidean", "sqeuclidean", "cosine", "manhattan", "precomputed"]
Top = int | Literal["all"]


class Scoring(TypedDict, total=False):
    """The keyword arguments of `clusterscore.evaluate`."""

    metrics: Metrics
    beta: float
    noise: Noise
    truth_noise: Noise
    noise_label: NoiseLabels
    truth_noise_label: NoiseLabels
    pred_noise_label: NoiseLabels
    missing: Missing
    ci: float | bool | None
    resample: Resample | None
    sampled_truth: Sampling | None
    population: float | None
    theta: float
    bits: bool
    resamples: int
    seed: int
    threads: int | None


def whole(name: str, value: int) -> int:
    """Refuse anything but a whole number from 0 up."""
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} is {value!r}. Give a whole number.")
    if not 0 <= value <= sys.maxsize:
        raise ValueError(f"{name} is {value}. Give a whole number from 0 up.")
    return operator.index(value)


def _count(population: Any) -> int:
    """A population may be written as 1e9."""
    is_whole_float = isinstance(population, float) and population.is_integer()
    return whole("population", int(population) if is_whole_float else population)


def thread_count(threads: int | None) -> int:
    """0 stands for every core, as -1 does in scikit-learn."""
    return 0 if threads in (None, -1) else whole("threads", threads or 0)


def how_many(top: Top) -> int:
    return sys.maxsize if top == "all" else whole("top", top)


def _printed(labels: NoiseLabels) -> tuple[str, ...]:
    if labels is None:
        return ()
    several = labels if isinstance(labels, Iterable) and not isinstance(labels, str) else [labels]
    return tuple(str(int(label) if isinstance(label, bool) else label) for label in several)


def allows_missing(missing: Missing = "error", sampled_truth: Sampling | None = None, **_: object) -> bool:
    """Whether the keywords say what becomes of items that only one side has."""
    return missing != "error" or sampled_truth is not None


def options(
    metrics: Metrics = None,
    beta: float = 1.0,
    noise: Noise = "unassigned",
    truth_noise: Noise = "unassigned",
    missing: Missing = "error",
    ci: float | bool | None = None,
    sampled_truth: Sampling | None = None,
    theta: float = 0.5,
    bits: bool = False,
    resamples: int = 1000,
    seed: int = 0,
    threads: int | None = None,
    noise_label: NoiseLabels = None,
    truth_noise_label: NoiseLabels = None,
    pred_noise_label: NoiseLabels = None,
    resample: Resample | None = None,
    population: float | None = None,
) -> Options:
    """Parsed options. Parsing would take longer than scoring a small batch, so they are kept."""
    if metrics is not None and not isinstance(metrics, str):
        metrics = ",".join(metrics)
    confidence = None
    is_implied = ci is None and (resample is not None or resamples != 1000)
    if is_implied or (ci is not None and ci is not False):
        level = 0.95 if ci is None or isinstance(ci, bool) else ci
        confidence = (level, whole("resamples", resamples), whole("seed", seed), resample)
    rules = (noise, truth_noise, missing, sampled_truth, None if population is None else _count(population))
    labels: tuple[tuple[str, ...], ...] = ((), (), ())
    if noise_label is not None or truth_noise_label is not None or pred_noise_label is not None:
        labels = (_printed(noise_label), _printed(truth_noise_label), _printed(pred_noise_label))
    return _parsed(
        metrics, (beta, theta, bits), rules, labels, confidence, thread_count(threads) if threads else 0
    )


_parsed = lru_cache(maxsize=256)(Options)
