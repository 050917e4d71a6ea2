from collections.abc import Callable, Sequence
from typing import Any, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from ._analysis import Listing
from ._diarization import _Entries
from ._diarization import _Settings as _DiarizationSettings
from ._engines import Census, Presence
from ._graphs import Graph
from ._inputs import Clusterings, Path
from ._points import Matrix
from ._reader import Reader
from ._results import Fields
from ._sweep import _Settings as _SweepSettings

_Floats = NDArray[np.float64]
_Data = dict[str, Any]

VERSION: str
NOISE_PATTERN: str
PLUS_ONE_SPELLINGS: list[str]

@final
class Options:
    def __new__(
        cls,
        metrics: str | None,
        parameters: tuple[float, float, bool],
        rules: tuple[str, str, str, str | None, int | None],
        noise_labels: Sequence[Sequence[str]],
        confidence: tuple[float, int, int, str | None] | None,
        threads: int,
    ) -> Options: ...

@final
class Tally:
    def __new__(cls, stored: bytes | None) -> Tally: ...
    def to_bytes(self) -> bytes: ...
    def items(self) -> int: ...
    def update(self, truth: Any, pred: Any, counts: Any, reader: Reader, threads: int) -> None: ...
    def merge(self, other: Tally) -> None: ...
    def evaluate(self, options: Options) -> Fields: ...
    def pair_counts(self, options: Options) -> list[int]: ...
    def expected_mutual_information(self, options: Options) -> float: ...
    def cells(self) -> list[tuple[Any, Any, int]]: ...

@final
class View:
    def text(self) -> str: ...
    def fragment(self) -> str: ...
    def page(self) -> str: ...

@final
class FirstRows:
    def __new__(cls, values: Any, reader: Reader) -> FirstRows: ...
    def find(self, label: Any) -> int | None: ...

@type_check_only
class RatingOutcome(TypedDict):
    data: _Data
    view: View
    samples: _Floats
    nearest: NDArray[np.int64]

@type_check_only
class SweepOutcome(TypedDict):
    data: _Data
    view: View
    curve: dict[str, NDArray[Any]]
    merges: _Floats
    nodes: int

def run_command(words: list[str]) -> int: ...
def save(path: Path, text: str) -> None: ...
def catalogue() -> tuple[list[_Data], str, View]: ...
def render_scores(
    runs: list[tuple[str, Fields]], format: str | None, digits: int | None, percent: bool
) -> str: ...
def failures(
    values: dict[str, float | None], floors: list[tuple[str, float]], ceilings: list[tuple[str, float]]
) -> list[str]: ...
def evaluate(truth: Any, pred: Any, reader: Reader, options: Options) -> Fields: ...
def evaluate_values(truth: Any, pred: Any, reader: Reader, options: Options) -> tuple[_Data, bool]: ...

@final
class ReadOptions:
    def __new__(
        cls,
        *,
        truth_column: list[str] | None = None,
        pred_column: list[str] | None = None,
        id_column: list[str] | None = None,
        truth_id_column: list[str] | None = None,
        pred_id_column: list[str] | None = None,
        truth_layout: str | None = None,
        pred_layout: str | None = None,
        source_column: list[str] | None = None,
        target_column: list[str] | None = None,
        score_column: list[str] | None = None,
        tables: str | None = None,
        header: str | None = None,
        delimiter: str | None = None,
        by_position: bool = False,
        by_row_number: bool = False,
        overlapping: bool = False,
    ) -> ReadOptions: ...

def evaluate_aligned(clusterings: Clusterings, options: Options) -> Fields: ...
def explain(
    clusterings: Clusterings, options: Options, listing: Listing, per_item: bool
) -> tuple[_Data, View, _Floats | None]: ...
def compare(
    clusterings: Clusterings, options: Options, top: int, margin: float | None
) -> tuple[_Data, View, list[str]]: ...
def report(
    clusterings: Clusterings,
    options: Options,
    listing: Listing,
    features: Matrix | None,
    distance: str,
    images: Path | None,
) -> tuple[_Data, View]: ...
def internal(
    points: Matrix,
    labelings: Clusterings,
    distance: str,
    options: Options,
    sample: tuple[int | None, int],
    top: int | None,
) -> tuple[list[RatingOutcome], View]: ...
def names_coordinate(name: str) -> bool: ...
def names_point_ids(name: str) -> bool: ...
def silhouettes_of_block(block: Matrix, first_row: int, labels: NDArray[Any]) -> _Floats: ...
def sweep(truth: Clusterings, source: Graph, options: Options, settings: _SweepSettings) -> SweepOutcome: ...
def components_at(nodes: int, merges: _Floats, scores: str, threshold: float) -> NDArray[np.int64]: ...
def diarization(
    reference: _Entries,
    system: _Entries,
    scope: _Entries | None,
    settings: _DiarizationSettings,
    threads: int,
) -> tuple[_Data, View]: ...
def needs_cells(options: Options) -> bool: ...
def noise_labels(options: Options) -> list[list[str]]: ...
def noise_aliases(options: Options, truth: Presence, pred: Presence) -> tuple[list[list[str]], list[str]]: ...
def check_count(value: Any, reader: Reader) -> None: ...
def fates(
    options: Options, is_truth: bool, counts: Census, examples: Callable[[], str]
) -> tuple[str, str]: ...
def evaluate_summary(
    options: Options,
    rows: list[list[int]],
    clustered: list[list[int]] | None,
    truth: Census,
    pred: Census,
    notes: list[str],
) -> Fields: ...

__all__ = [
    "NOISE_PATTERN", "PLUS_ONE_SPELLINGS", "VERSION", "FirstRows", "Options", "ReadOptions", "Tally",
    "View", "catalogue", "check_count", "compare", "components_at", "diarization", "evaluate",
    "evaluate_aligned", "evaluate_summary", "evaluate_values", "explain", "failures", "fates", "internal",
    "names_coordinate", "names_point_ids", "needs_cells", "noise_aliases", "noise_labels", "render_scores",
    "report", "run_command", "save", "silhouettes_of_block", "sweep",
]  # fmt: skip
