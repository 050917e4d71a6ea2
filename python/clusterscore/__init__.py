"""How good a clustering is, why, and whether a new one is really better.

The truth always comes before the prediction.

>>> import clusterscore as cs
>>> cs.evaluate(["ann", "ann", "ann", "bob", "bob", "cy"], [0, 0, 1, 1, 1, -1])["pairwise_f"]
0.5
"""

from ._analysis import Comparison, Explanation, Report, compare, explain, report
from ._contingency import Contingency, PairCounts
from ._diarization import Diarization, diarization
from ._evaluate import PrecisionRecallF, bcubed, evaluate, nmi, pairwise
from ._inputs import Clusters, from_clusters
from ._internal import Rating, Ratings, internal, silhouette_samples
from ._native import VERSION
from ._results import Catalogue, Scores, metrics, table
from ._sweep import Sweep, sweep

__version__ = VERSION

__all__ = [
    "Catalogue",
    "Clusters",
    "Comparison",
    "Contingency",
    "Diarization",
    "Explanation",
    "PairCounts",
    "PrecisionRecallF",
    "Rating",
    "Ratings",
    "Report",
    "Scores",
    "Sweep",
    "bcubed",
    "compare",
    "diarization",
    "evaluate",
    "explain",
    "from_clusters",
    "internal",
    "metrics",
    "nmi",
    "pairwise",
    "report",
    "silhouette_samples",
    "sweep",
    "table",
]

# Pickles name these classes by their public path, which never changes.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
