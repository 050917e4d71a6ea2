"""Seeded inputs, shaped like those that users bring."""

import os

import numpy as np

SEED = int(os.environ.get("BENCHMARK_SEED", "0"))
SMALL_FACES = (584_013, 8_573)
LARGE_FACES = (5_206_761, 77_157)


def generator(*key):
    return np.random.default_rng([SEED, *key])


def classes(n, k):
    """Sorted labels with log-normal class sizes."""
    weights = generator(n, k).lognormal(0, 0.8, k)
    return np.repeat(np.arange(k), 1 + generator(n).multinomial(n - k, weights / weights.sum()))


def faces(n, k, shuffled=False, run=0):
    """The prediction merges 5% of the classes, moves 10% of the items to fragments and isolates 3%."""
    random, truth = generator(n, k, run), classes(n, k)
    pred = np.where(random.random(k) < 0.05, random.integers(k, size=k), np.arange(k))[truth]
    fate = random.random(n)
    pred = np.where(fate < 0.1, k + 3 * truth + random.integers(3, size=n), pred)
    pred[fate > 0.97] = 4 * k + np.arange((fate > 0.97).sum())
    used, pred = np.unique(pred, return_inverse=True)
    pred = random.permutation(len(used))[pred]
    order = generator(n).permutation(n) if shuffled else slice(None)
    return truth[order], pred[order]


def embeddings(n, k, d):
    """Unit rows around Gaussian class centres, and their classes."""
    random, labels = generator(n, k, d), classes(n, k)
    points = random.standard_normal((n, d), dtype=np.float32)
    points *= 0.8
    points += random.standard_normal((k, d), dtype=np.float32)[labels]
    points /= np.sqrt(np.einsum("ij,ij->i", points, points))[:, None]
    return points, labels


def blobs(n, k, d, dtype=np.float32):
    """A few large clusters that overlap, so that bounds prune little."""
    random = generator(n, k, d)
    labels = random.integers(k, size=n)
    centres = random.standard_normal((k, d)) * (0.15 if d > 8 else 1.0)
    return (centres[labels] + random.standard_normal((n, d))).astype(dtype), labels


def neighbour_lists(truth, k):
    """Each item's `k` neighbours, best first: most of its own class, and strangers with lower scores."""
    random, n = generator(len(truth), k), len(truth)
    sizes = np.bincount(truth)
    own = random.random((n, k), dtype=np.float32) < np.minimum(0.95, sizes / k)[truth, None]
    mates = (np.cumsum(sizes) - sizes)[truth, None] + random.random((n, k), dtype=np.float32) * sizes[
        truth, None
    ]
    ids = np.where(own, np.minimum(mates, n - 1), random.integers(n, size=(n, k))).astype(np.int32)
    scores = 0.08 * random.standard_normal((n, k), dtype=np.float32) + np.where(own, 0.65, 0.25).astype(
        np.float32
    )
    order = np.argsort(-scores, axis=1)
    return np.take_along_axis(ids, order, 1), np.take_along_axis(np.clip(scores, 0.001, 0.999), order, 1)


def meetings(recordings, seconds, speakers):
    """The text of a reference RTTM file and of a system's, with about one turn every four seconds."""
    random, lines = generator(recordings, seconds, speakers), ([], [])
    for recording in range(recordings):
        turns = seconds // 4
        onsets, lengths = np.sort(random.random(turns)) * seconds, 0.2 + random.exponential(3.5, turns)
        who = random.integers(speakers, size=turns)
        guess = np.where(random.random(turns) < 0.1, random.integers(speakers + 1, size=turns), who)
        shifted = np.abs(onsets + random.normal(0, 0.2, turns))
        for out, rows in zip(lines, [(onsets, lengths, who), (shifted, lengths * 0.95, guess)], strict=True):
            out.extend(
                f"SPEAKER rec{recording} 1 {onset:.2f} {length:.2f} <NA> <NA> spk{speaker} <NA> <NA>\n"
                for onset, length, speaker in zip(*rows, strict=True)
            )
    return ["".join(out) for out in lines]
