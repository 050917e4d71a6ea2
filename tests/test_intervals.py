"""How often intervals hold and verdicts err, on simulated test sets. Run this file to print the table."""

import clusterscore as cs
import numpy as np
import pytest
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

METRICS = ["pairwise_precision", "pairwise_recall", "pairwise_f", "bcubed_f", "ari", "nmi", "ami", "accuracy"]
# The tests take few trials, so their bounds allow three standard errors beyond the promised 95% and 5%.
TRIALS = 200
LEAST_HELD = 0.9
MOST_FALSE = 0.095


def of_sizes(sizes):
    return np.repeat(np.arange(len(sizes)), sizes)


def people(count, spread=0.7):
    return lambda random: of_sizes(np.ceil(random.lognormal(1.4, spread, count)).astype(int).clip(max=1000))


def celebrities(random):
    """Mostly singletons, and a few classes that hold most of the pairs."""
    return of_sizes(random.zipf(2.2, 1500).clip(max=300))


def topics(count, items):
    shares = np.geomspace(1, 5, count)
    return lambda random: random.choice(count, size=items, p=shares / shares.sum())


def merges_and_splits(rate):
    def errors(random, truth):
        classes = truth.max() + 1
        is_merged, is_split = random.random((2, classes)) < rate
        cluster = np.where(is_merged, random.integers(classes, size=classes), np.arange(classes))
        leaves = is_split[truth] & (random.random(len(truth)) < 0.4)
        return np.where(leaves, classes + truth, cluster[truth])

    return errors


def strays(rate, noise=0):
    def errors(random, truth):
        fate = random.random(len(truth))
        pred = np.where(fate < rate, random.integers(truth.max() + 1, size=len(truth)), truth)
        return np.where(fate > 1 - noise, -1, pred)

    return errors


def nearest_centre(random, truth):
    """As in k-means, each item goes to its nearest centre, so the classes chain into one component."""
    centres = np.random.default_rng(truth).random((truth.max() + 1, 3))
    points = (centres[truth] + random.normal(0, 0.03, (len(truth), 3))) % 1
    return cKDTree((centres + random.normal(0, 0.02, centres.shape)) % 1, boxsize=1).query(points)[1]


def junk_cluster(random, truth):
    """One cluster swallows a twentieth of the classes."""
    return np.where(random.random(truth.max() + 1)[truth] < 0.05, 0, merges_and_splits(0.05)(random, truth))


def components(random, truth):
    """Wrong links join the classes, at the density where a giant component is about to form."""
    classes = truth.max() + 1
    ends = random.integers(classes, size=(2, random.poisson(0.4 * classes)))
    links = coo_matrix((np.ones(ends.shape[1]), ends), shape=(classes, classes))
    return strays(0, noise=0.05)(random, connected_components(links, directed=False)[1][truth])


POPULATIONS = {
    "400 classes, merges and splits": (people(400), merges_and_splits(0.1)),
    "400 classes, stray items": (people(400), strays(0.1)),
    "400 classes, nearest centre": (people(400), nearest_centre),
    "400 classes, one junk cluster": (people(400), junk_cluster),
    "400 classes, chains of wrong links": (people(400), components),
    "200 classes, nearly perfect": (people(200), merges_and_splits(0.004)),
    "20 small classes": (people(20), merges_and_splits(0.15)),
    "1,500 classes, a few of them huge": (celebrities, merges_and_splits(0.08)),
    "3 large classes, nearly perfect": (topics(3, 400), strays(0.01)),
    "12 large classes, with noise": (topics(12, 1500), strays(0.2, noise=0.2)),
}
MILD = ["400 classes, merges and splits", "400 classes, stray items", "12 large classes, with noise"]


def coverage(population, trials):
    """For each metric, the share of intervals that hold the mean score, and their width over its spread."""
    truths, errors = population
    random = np.random.default_rng(0)
    runs = []
    for trial in range(4 * trials):
        truth = truths(random)
        runs.append(cs.evaluate(truth, errors(random, truth), metrics=METRICS, ci=trial < trials, seed=trial))
    values = np.array([list(run.values()) for run in runs])
    low, high = np.array([list(run.intervals.values()) for run in runs[:trials]]).transpose(2, 0, 1)
    assert (low < high).all()
    mean = values.mean(axis=0)
    spread = np.ptp(np.quantile(values, [0.025, 0.975], axis=0), axis=0)
    return ((low <= mean) & (mean <= high)).mean(axis=0), np.median(high - low, axis=0) / spread


def verdicts(truths, errors_of_a, errors_of_b, trials, metrics=None):
    random = np.random.default_rng(1)
    found = []
    for trial in range(trials):
        truth = truths(random)
        runs = errors_of_a(random, truth), errors_of_b(random, truth)
        found.append(cs.compare(truth, *runs, metrics=metrics, seed=trial).verdict)
    return np.array(found)


def false_verdicts(population, trials, metrics=None):
    truths, errors = population
    return np.mean(verdicts(truths, errors, errors, trials, metrics) != "no_clear_difference")


@pytest.mark.parametrize("name", POPULATIONS)
def test_intervals_hold_and_equal_runs_rarely_get_a_verdict(name):
    held, widths = coverage(POPULATIONS[name], TRIALS)
    assert held.min() >= LEAST_HELD, held
    assert name not in MILD or widths.max() <= 1.5, widths
    assert false_verdicts(POPULATIONS[name], TRIALS, METRICS) <= MOST_FALSE


@pytest.mark.parametrize(
    "gain",
    [
        (people(400), merges_and_splits(0.12), merges_and_splits(0.04)),
        (people(400), components, strays(0, noise=0.05)),
        (people(400), junk_cluster, merges_and_splits(0.01)),
        (topics(12, 1500), strays(0.2), strays(0.13)),
    ],
)
def test_a_real_gain_is_found(gain):
    assert np.mean(verdicts(*gain, 50) == "b_better") >= 0.8


@pytest.mark.parametrize(("design", "draws"), [("by-size", 60), ("by-size", 600), ("uniform", 300)])
def test_a_sampled_truth_is_unbiased_however_much_is_labelled(design, draws):
    random = np.random.default_rng(2)
    truth = people(1000, spread=1.2)(random)
    pred = merges_and_splits(0.2)(random, truth)
    exact = cs.evaluate(truth, pred, metrics="pairwise,bcubed")
    runs = []
    for trial in range(TRIALS):
        drawn = (
            random.choice(truth, draws) if design == "by-size" else random.choice(1000, draws, replace=False)
        )
        labelled = np.where(np.isin(truth, drawn), truth, np.nan)
        runs.append(
            cs.evaluate(labelled, pred, metrics=list(exact), sampled_truth=design, ci=True, seed=trial)
        )
    for metric, value in exact.items():
        assert np.mean([run[metric] for run in runs]) == pytest.approx(value, abs=0.015), metric
        intervals = np.array([run.intervals[metric] for run in runs])
        assert np.mean((intervals[:, 0] <= value) & (value <= intervals[:, 1])) >= LEAST_HELD, metric


if __name__ == "__main__":
    print("| Test sets | Intervals that hold | Width | False verdicts |\n|---|--:|--:|--:|")
    for name, population in POPULATIONS.items():
        held, widths = coverage(population, 1000)
        ranges = f"{held.min():.0%} to {held.max():.0%} | {widths.min():.1f} to {widths.max():.1f}"
        print(f"| {name} | {ranges} | {false_verdicts(population, 1000):.1%} |", flush=True)
