"""Every public name of the package."""

from ._analysis import Comparison, Explanation, Report, compare, explain, report
from ._contingency import Contingency, PairCounts
from ._diarization import Diarization, diarization
from ._errors import GateError, MissingFileError
from ._evaluate import PrecisionRecallF, bcubed, evaluate, nmi, pairwise
from ._inputs import Clusters, Pairs, from_clusters, from_pairs
from ._internal import Rating, Ratings, internal, silhouette_samples
from ._results import Catalogue, Scores, metrics, table
from ._sweep import Sweep, sweep

__all__ = [
    "Catalogue",
    "Clusters",
    "Comparison",
    "Contingency",
    "Diarization",
    "Explanation",
    "GateError",
    "MissingFileError",
    "PairCounts",
    "Pairs",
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
    "from_pairs",
    "internal",
    "metrics",
    "nmi",
    "pairwise",
    "report",
    "silhouette_samples",
    "sweep",
    "table",
]
