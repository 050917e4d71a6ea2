"""How often the intervals hold the score of the population. Run this file to print the table."""

import clusterscore as cs
import numpy as np
import pytest
from scipy.spatial import cKDTree

CLASSES, TRIALS = 700, 1000


def classes(random):
    return np.repeat(np.arange(CLASSES), np.ceil(random.lognormal(1.6, 0.6, CLASSES)).astype(int))


def merges_and_splits(random, truth):
    """Whole classes are merged, and items fall into fragments."""
    for merged, split in [(0.08, 0.1), (0.12, 0.06)]:
        pred = np.where(
            random.random(CLASSES) < merged, random.integers(CLASSES, size=CLASSES), np.arange(CLASSES)
        )
        fragment = CLASSES + 3 * truth + random.integers(3, size=len(truth))
        yield np.where(random.random(len(truth)) < split, fragment, pred[truth])


def strays(random, truth):
    """Items join the clusters of strangers, more often in hard classes."""
    hardness = random.beta(1, 3, CLASSES)[truth]
    for rate in (0.5, 0.35):
        yield np.where(
            random.random(len(truth)) < rate * hardness, random.integers(CLASSES, size=len(truth)), truth
        )


def nearest_centre(random, truth):
    """As in k-means, each item goes to its nearest centre, so classes chain into one component."""
    centres = random.random((CLASSES, 3))
    points = (centres[truth] + random.normal(0, 0.025, (len(truth), 3))) % 1
    for error in (0.02, 0.01):
        yield cKDTree((centres + random.normal(0, error, centres.shape)) % 1, boxsize=1).query(points)[1]


def coverage(errors):
    """For each metric, the shares of trials whose intervals hold the population's score and difference."""
    random, trials, population = np.random.default_rng(0), [], [cs.Contingency(), cs.Contingency()]
    for trial in range(4 * TRIALS):
        truth = classes(random)
        preds = list(errors(random, truth))
        if trial < TRIALS:
            single = cs.evaluate(truth, preds[0], metrics="pairwise,fmi,jaccard,bcubed", ci=0.95, seed=trial)
            trials.append(
                (single.intervals, cs.compare(truth, *preds, metrics=list(single), seed=trial).metrics)
            )
        for table, pred in zip(population, preds, strict=True):
            table.update(truth + trial * CLASSES, pred + trial * 4 * CLASSES)
    a, b = (table.evaluate(metrics=list(trials[0][0])) for table in population)
    return {
        metric: (
            np.mean([single[metric][0] <= a[metric] <= single[metric][1] for single, _ in trials]),
            np.mean(
                [
                    paired[metric]["low"] <= b[metric] - a[metric] <= paired[metric]["high"]
                    for _, paired in trials
                ]
            ),
        )
        for metric in a
    }


KINDS = [merges_and_splits, strays, nearest_centre]


@pytest.mark.parametrize("errors", KINDS)
def test_95_percent_intervals_cover_92_to_98_percent(errors):
    shares = coverage(errors)
    assert len(shares) == 8
    assert all(0.92 <= share <= 0.98 for pair in shares.values() for share in pair), shares


if __name__ == "__main__":
    columns = [coverage(errors) for errors in KINDS]
    for metric in columns[0]:
        print(
            f"| `{metric}` |", " | ".join("{:.1%}, {:.1%}".format(*column[metric]) for column in columns), "|"
        )
