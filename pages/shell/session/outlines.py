"""What the shaping controls need to know of the data, through the cache."""

from collections.abc import Callable
from typing import Any

from mds_core.data.dataset import Dataset
from mds_core.data.shape import Shape
from pages.shell.compute import costs, jobs, results
from pages.shell.session.state import session


def as_read() -> Dataset:
    return results.as_read(session().inputs.data).as_read


def shape() -> Shape:
    """Without the choices that rest."""
    return results.shaping(session().inputs).shape


def outlined(function: Callable[..., Any], *arguments: Any) -> Any:
    """`function(as_read, shape, annotations, *arguments)`, as those of `data.outline` are."""
    inputs, data = session().inputs, as_read()
    applying, name = results.shaping(inputs), function.__qualname__
    return jobs.get(
        name,
        (*results.data_key(inputs), (name, arguments)),
        lambda _: function(data, applying.shape, applying.annotations, *arguments),
        lambda: costs.of_shaping(data, applying.shape),
    )
