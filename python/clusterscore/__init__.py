"""How good a clustering is, why, and whether a new one is really better.

The truth always comes before the prediction.

>>> import clusterscore as cs
>>> cs.evaluate(["ann", "ann", "ann", "bob", "bob", "cy"], [0, 0, 1, 1, 1, -1])["pairwise_f"]
0.5
"""

from ._native import VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        # The command needs no NumPy, whose import takes as long as scoring five million items.
        if name == "__all__" or not name.startswith("_"):
            from . import _api

            globals().update({public: getattr(_api, public) for public in _api.__all__}, __all__=_api.__all__)
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), *globals()]


__version__ = VERSION
