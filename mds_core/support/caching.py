"""How a caller lends its cache to the core."""

from collections.abc import Callable
from typing import Any

Cached = Callable[..., Any]
"""Called as `cached(function, result, *arguments)` for each costly part, so that a caller can cache them."""


def compute(function: Callable[..., Any], result: Any, *arguments: Any) -> Any:
    """The `Cached` of a caller who keeps nothing."""
    return function(result, *arguments)
