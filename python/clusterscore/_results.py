"""What all results share, and the two that need no input of their own: scores and the catalogue."""

from __future__ import annotations

import html
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, NamedTuple, NoReturn, TypeVar, overload

import numpy as np

from . import _native
from .types import Metric

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Self

Key = TypeVar("Key")
Value = TypeVar("Value")

Format = Literal["table", "json", "csv", "markdown", "latex", "html"]


class Extras(NamedTuple):
    """The last of `Fields`."""

    real_clusters: int
    noise: int | None
    # None where it would be the same as the values.
    clustered: dict[str, float | None] | None
    resampled: str | None
    # Beta, theta and bits.
    parameters: tuple[float, float, bool] | None


# Values, counts, notes, intervals, standard errors, the intervals' level, and `Extras`. Stored pickles have
# this form; the oldest have no extras.
Fields = tuple[
    dict[str, float | None],
    list[int],
    list[str],
    dict[str, tuple[float, float]],
    dict[str, float],
    float | None,
    tuple[int, int | None, dict[str, float | None] | None, str | None, tuple[float, float, bool] | None],
]


class _Counts(NamedTuple):
    items: int
    truth_clusters: int
    pred_clusters: int
    truth_singletons: int
    pred_singletons: int


def data_frame(*data: Any, **settings: Any) -> pandas.DataFrame:
    import pandas

    return pandas.DataFrame(*data, **settings)


def labelled_frame(rows: Sequence[Mapping[str, Any]], *label_columns: str) -> pandas.DataFrame:
    """A frame of some rows. Beside a missing label, pandas would round integer labels to floats."""
    frame = data_frame(rows)
    for column in label_columns:
        labels = [row[column] for row in rows if column in row]
        if any(label is None for label in labels):
            frame[column] = np.fromiter(labels, dtype=object, count=len(labels))
    return frame


def _copied(value: Any) -> Any:
    """A copy of the containers in some data. The labels stay the objects that went in."""
    if type(value) is dict:
        return {key: _copied(entry) for key, entry in value.items()}
    if type(value) is list:
        return [_copied(entry) for entry in value]
    return value.copy() if isinstance(value, np.ndarray) else value


class Printable:
    """Makes IPython print a mapping by its ``repr``, and not entry by entry."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


class ReadOnlyDict(dict[Key, Value]):
    """pandas and `json` know only real dicts, so this is one that refuses change."""

    __slots__ = ()

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a result is read-only. `to_dict()` gives a copy that can be changed.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


class Scores(Printable, ReadOnlyDict[str, float | None]):
    """A read-only dict from metric id to value. An undefined value is None, and `notes` says why."""

    __slots__ = ("_confidence", "_counts", "_extras", "_intervals", "_notes", "_standard_errors")

    def __init__(self, fields: Fields) -> None:
        (
            values,
            self._counts,
            self._notes,
            self._intervals,
            self._standard_errors,
            self._confidence,
            *extras,
        ) = fields
        dict.update(self, values)
        self._extras = extras[0] if extras else (self.pred_clusters, None, None, None, None)

    @property
    def _fields(self) -> Fields:
        return (
            self.to_dict(),
            self._counts,
            self._notes,
            self._intervals,
            self._standard_errors,
            self._confidence,
            self._extras,
        )

    def __reduce__(self) -> tuple[type[Scores], tuple[Fields]]:
        return Scores, (self._fields,)

    def __repr__(self) -> str:
        return table({"Score": self}).rstrip()

    def _repr_html_(self) -> str:
        return _native.render_scores([("Score", self._fields)], None, None, False)

    @property
    def n_items(self) -> int:
        """The items scored."""
        return _Counts(*self._counts).items

    @property
    def truth_clusters(self) -> int:
        """The classes in the truth."""
        return _Counts(*self._counts).truth_clusters

    @property
    def pred_clusters(self) -> int:
        """The clusters in the prediction, with one for each item of noise that is scored."""
        return _Counts(*self._counts).pred_clusters

    @property
    def truth_singletons(self) -> int:
        """The classes of one item."""
        return _Counts(*self._counts).truth_singletons

    @property
    def pred_singletons(self) -> int:
        """The clusters of one item."""
        return _Counts(*self._counts).pred_singletons

    @property
    def real_clusters(self) -> int:
        """The clusters, without the noise."""
        return Extras(*self._extras).real_clusters

    @property
    def noise(self) -> int | None:
        """The items that the prediction puts in no cluster; None in an old pickle, which lacks the count."""
        return Extras(*self._extras).noise

    @property
    def clustered(self) -> dict[str, float | None]:
        """The values on the items that are not noise; empty in an old pickle, which lacks them."""
        return {} if self.noise is None else dict(Extras(*self._extras).clustered or self)

    @property
    def resampled(self) -> str | None:
        """What the intervals drew again: "classes" or "items"."""
        return Extras(*self._extras).resampled

    @property
    def notes(self) -> list[str]:
        """What a reader should know about the input and the values."""
        return list(self._notes)

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The confidence intervals, if ``ci`` asked for them."""
        return dict(self._intervals)

    @property
    def standard_errors(self) -> dict[str, float]:
        """The standard errors of estimates from a sampled truth."""
        return dict(self._standard_errors)

    def to_dict(self) -> dict[str, float | None]:
        """The values, by metric id."""
        return dict(self)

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
    parameters = {Extras(*run._extras).parameters for run in runs.values()}
    levels = {run._confidence for run in runs.values()}
    if len(parameters - {None}) > 1 or len(levels - {None}) > 1:
        raise ValueError("the runs differ in `beta`, `theta`, `bits` or `ci`. Make a table for each setting.")
    return _native.render_scores(
        [(str(name), run._fields) for name, run in runs.items()], format, digits, percent
    )


class Entry(Generic[Value]):
    """An attribute of a result that gives one key of its data: by default, the key of the same name.

    It is None in a result that was stored before the key existed.
    """

    def __init__(self, key: str = "") -> None:
        self._key = key

    def __set_name__(self, owner: type, name: str) -> None:
        self._key = self._key or name

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: Result[Any, Any], owner: type) -> Value: ...
    def __get__(self, result: Result[Any, Any] | None, owner: type) -> Any:
        return self if result is None else result._data.get(self._key)


class Result(Printable, Mapping[Key, Value]):
    """A read-only mapping over data with the keys of the command's JSON, which are attributes too.

    Its text and its HTML are rendered when they are first needed. A pickle holds them instead of the
    native view.
    """

    # The attributes that the view renders.
    _RENDERED: ClassVar[tuple[str, ...]] = ("_text", "_html")

    def __init__(self, data: dict[str, Any], view: _native.View) -> None:
        self._data = data
        self._view = view

    def _entries(self) -> dict[Any, Any]:
        """What the mapping shows."""
        return self._data

    @cached_property
    def _text(self) -> str:
        return self._view.text()

    @cached_property
    def _html(self) -> str:
        return self._view.fragment()

    def __getitem__(self, key: Key) -> Value:
        value: Value = self._entries()[key]
        return value

    def __iter__(self) -> Iterator[Key]:
        return iter(self._entries())

    def __len__(self) -> int:
        return len(self._entries())

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name != "_view"}
        return state | {name: getattr(self, name) for name in self._RENDERED}

    def __repr__(self) -> str:
        return _encodable(self._text.rstrip())

    def _repr_html_(self) -> str:
        return self._html

    def to_dict(self) -> dict[Key, Value]:
        """A copy of the mapping."""
        entries: dict[Key, Value] = _copied(self._entries())
        return entries


class OfInputs(Result[Key, Value]):
    """A result of scoring some input."""

    #: What a reader should know about the input and the values.
    notes = Entry[list[str]]()
    #: The command says here how it read each file. In Python it is empty.
    inputs = Entry[list[str]]()

    def __init__(self, data: dict[str, Any], view: _native.View) -> None:
        super().__init__({**data, "inputs": []}, view)


def framed(page: str) -> str:
    """A page within a notebook, in a frame so that neither restyles the other."""
    settings = 'title="clusterscore" sandbox="allow-scripts" style="width: 100%; height: 900px; border: 0"'
    return f'<iframe {settings} srcdoc="{html.escape(page)}"></iframe>'


def _encodable(text: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, errors="replace").decode(encoding)


class Catalogue(Result[str, Metric]):
    """Each metric's meaning, formula, range, pitfalls and source, by id."""

    #: Every metric, family by family.
    metrics = Entry[list[Metric]]()
    #: What the symbols in the formulas stand for.
    notation = Entry[str]()

    def _entries(self) -> dict[Any, Any]:
        return {metric["id"]: metric for metric in self.metrics}

    def to_frame(self) -> pandas.DataFrame:
        """A row for each metric."""
        return data_frame(self.metrics).set_index("id")


def metrics() -> Catalogue:
    """The catalogue of metrics.

    >>> import clusterscore as cs
    >>> cs.metrics()["vi"]["better"]
    'lower'
    """
    entries, notation, view = _native.catalogue()
    return Catalogue({"metrics": entries, "notation": notation}, view)
