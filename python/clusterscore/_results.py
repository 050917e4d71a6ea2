"""Results. They are plain data, so they pickle and compare as mappings do."""

from __future__ import annotations

import copy
import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from . import _native

if TYPE_CHECKING:
    import pandas

Format = Literal["table", "json", "csv", "markdown", "latex", "html"]
# Values, counts, notes, intervals, standard errors, and the intervals' level.
Fields = tuple[
    dict[str, float | None],
    list[int],
    list[str],
    dict[str, tuple[float, float]],
    dict[str, float],
    float | None,
]
# Data as in the command's JSON, text, and HTML.
Shown = tuple[dict[str, Any], str, str]


def data_frame(*data: Any, **settings: Any) -> pandas.DataFrame:
    import pandas

    return pandas.DataFrame(*data, **settings)


class Printable:
    """Makes IPython print a mapping by its ``repr``, and not entry by entry."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


class Scores(Printable, Mapping[str, float | None]):
    """A read-only mapping from metric id to value. An undefined value is None, and `notes` says why."""

    __slots__ = ("_fields",)

    def __init__(self, fields: Fields) -> None:
        self._fields = fields

    def __getitem__(self, metric: str) -> float | None:
        return self._fields[0][metric]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields[0])

    def __len__(self) -> int:
        return len(self._fields[0])

    def __reduce__(self) -> tuple[type[Scores], tuple[Fields]]:
        return Scores, (self._fields,)

    def __repr__(self) -> str:
        return table({"Score": self}).rstrip()

    def _repr_html_(self) -> str:
        return _native.render_scores([("Score", self._fields)], None, None, False)

    @property
    def n_items(self) -> int:
        """The items scored."""
        return self._fields[1][0]

    @property
    def truth_clusters(self) -> int:
        """The classes in the truth."""
        return self._fields[1][1]

    @property
    def pred_clusters(self) -> int:
        """The clusters in the prediction."""
        return self._fields[1][2]

    @property
    def truth_singletons(self) -> int:
        """The classes of one item."""
        return self._fields[1][3]

    @property
    def pred_singletons(self) -> int:
        """The clusters of one item."""
        return self._fields[1][4]

    @property
    def notes(self) -> list[str]:
        """What a reader should know about the input and the values."""
        return list(self._fields[2])

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The confidence intervals, if ``ci`` asked for them."""
        return dict(self._fields[3])

    @property
    def standard_errors(self) -> dict[str, float]:
        """The standard errors of estimates from a sampled truth."""
        return dict(self._fields[4])

    def to_dict(self) -> dict[str, float | None]:
        """The values, by metric id."""
        return dict(self._fields[0])

    def to_frame(self) -> pandas.DataFrame:
        """One row with a column for each metric, and two more for each interval."""
        row = self.to_dict()
        for metric, (low, high) in self.intervals.items():
            row.update({f"{metric}_low": low, f"{metric}_high": high})
        return data_frame([row], dtype=float)


def table(
    runs: Mapping[Any, Scores], format: Format = "table", *, digits: int | None = None, percent: bool = False
) -> str:
    """Several runs as one table, with the best values marked.

    >>> import clusterscore as cs
    >>> truth, preds = [0, 0, 1, 1], {"old": [0, 0, 0, 1], "new": [0, 0, 1, 1]}
    >>> runs = {name: cs.evaluate(truth, pred, metrics="pairwise_f") for name, pred in preds.items()}
    >>> print(cs.table(runs, "markdown", percent=True, digits=1))
    | Run | Pairwise F | Clusters | Singletons |
    | :-- | --: | --: | --: |
    | old | 40.0 | 2 | 1 |
    | new | **100.0** | 2 | 0 |
    ...
    """
    if digits is not None and not 0 <= digits <= 17:
        raise ValueError(f"digits is {digits}. Give 0 to 17.")
    return _native.render_scores(
        [(str(name), run._fields) for name, run in runs.items()], format, digits, percent
    )


class Result(Printable, Mapping[Any, Any]):
    """A read-only mapping with the keys of the command's JSON, which are attributes too."""

    # The key of the part that the mapping shows, if not the whole.
    _part: ClassVar[str | None] = None

    def __init__(self, shown: Shown) -> None:
        self._data, self._text, self._html = shown

    def _entries(self) -> dict[Any, Any]:
        return self._data if self._part is None else self._data[self._part]

    def __getitem__(self, key: Any) -> Any:
        return self._entries()[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._entries())

    def __len__(self) -> int:
        return len(self._entries())

    def __getattr__(self, name: str) -> Any:
        key = "items" if name == "n_items" else name
        if name.startswith("_") or key not in self._data:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return self._data[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._data]

    def __repr__(self) -> str:
        return _encodable(self._text.rstrip())

    def _repr_html_(self) -> str:
        return self._html

    def to_dict(self) -> dict[Any, Any]:
        """A copy of the mapping."""
        return copy.deepcopy(self._entries())


def _encodable(text: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, errors="replace").decode(encoding)


class Catalogue(Result):
    """Each metric's meaning, formula, range, pitfalls and source, by id."""

    def _entries(self) -> dict[Any, Any]:
        return {metric["id"]: metric for metric in self._data["metrics"]}

    def to_frame(self) -> pandas.DataFrame:
        """A row for each metric."""
        return data_frame(self._data["metrics"]).set_index("id")


def metrics() -> Catalogue:
    """The catalogue of metrics.

    >>> import clusterscore as cs
    >>> cs.metrics()["vi"]["better"]
    'lower'
    """
    return Catalogue(_native.catalogue())
