"""Writes the example files, which are all synthetic, into this folder."""

from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

HERE = Path(__file__).parent
random = np.random.default_rng(7)


def write(name, lines):
    (HERE / name).write_text("".join(f"{line}\n" for line in lines))


def faces():
    """Embeddings of 300 people, their identities, and two clusterings of them."""
    sizes = np.ceil(random.lognormal(1.4, 0.8, 300)).astype(int)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    quality = random.lognormal(-1.1, 0.35, (len(truth), 1))
    points = random.standard_normal((len(sizes), 24))[truth] + quality * random.standard_normal(
        (len(truth), 24)
    )
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    np.save(HERE / "features.npy", points.astype(np.float32))
    write("truth.txt", (f"person_{label:03}" for label in truth))
    for name, method, distance in [("old.txt", "single", 0.3), ("new.txt", "average", 0.4)]:
        labels = fcluster(linkage(points, method, "cosine"), distance, "distance")
        write(name, np.where(np.bincount(labels)[labels] == 1, -1, labels))


def customers():
    """Records by id, in two orders."""
    truth = np.sort(random.integers(12, size=30))
    pred = np.where(random.random(30) < 0.15, random.integers(16, size=30), truth)
    rows = (
        f"r{at:03},customer {label},{'north' if label % 2 else 'south'}" for at, label in enumerate(truth)
    )
    write("customers.csv", ["record_id,true_customer,region", *rows])
    write("matched.csv", ["record_id,cluster", *(f"r{at:03},{pred[at]}" for at in random.permutation(30))])


def meetings():
    """Who spoke when in two recordings, and a system's guess."""
    sides = {"reference.rttm": [], "system.rttm": []}
    for recording in ("monday", "tuesday"):
        for onset in np.cumsum(random.uniform(2, 5, 14)):
            speaker, length = random.integers(3), random.uniform(1.5, 4)
            guess = speaker if random.random() < 0.88 else random.integers(3)
            turns = [(onset, length, "ABC"[speaker]), (onset + random.normal(0, 0.15), length * 0.97, guess)]
            for lines, (start, duration, who) in zip(sides.values(), turns, strict=True):
                lines.append(f"SPEAKER {recording} 1 {start:.2f} {duration:.2f} <NA> <NA> {who} <NA> <NA>")
    for name, lines in sides.items():
        write(name, lines)


faces()
customers()
meetings()
