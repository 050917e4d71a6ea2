"""scikit-learn's clustering metrics, with its signatures, conventions and errors.

Here -1 is an ordinary label, inputs are paired by position, and empty input scores 1.

>>> from clusterscore.sklearn import adjusted_rand_score
>>> adjusted_rand_score([0, 0, 1, 1], [1, 1, 0, 0])
1.0
"""

from ._labels import (
    adjusted_mutual_info_score,
    adjusted_rand_score,
    completeness_score,
    contingency_matrix,
    expected_mutual_information,
    fowlkes_mallows_score,
    homogeneity_completeness_v_measure,
    homogeneity_score,
    mutual_info_score,
    normalized_mutual_info_score,
    pair_confusion_matrix,
    rand_score,
    v_measure_score,
)
from ._points import calinski_harabasz_score, davies_bouldin_score, silhouette_samples, silhouette_score

__all__ = [
    "adjusted_mutual_info_score",
    "adjusted_rand_score",
    "calinski_harabasz_score",
    "completeness_score",
    "contingency_matrix",
    "davies_bouldin_score",
    "expected_mutual_information",
    "fowlkes_mallows_score",
    "homogeneity_completeness_v_measure",
    "homogeneity_score",
    "mutual_info_score",
    "normalized_mutual_info_score",
    "pair_confusion_matrix",
    "rand_score",
    "silhouette_samples",
    "silhouette_score",
    "v_measure_score",
]
