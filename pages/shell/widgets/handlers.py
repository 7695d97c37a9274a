"""What widgets call.

Streamlit keeps a widget's callback for as long as the session lasts, and with it any result or upload that the callback
can reach: through a page's globals, the whole analysis. So it is handed only a key into a list that we can empty.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from pages.shell.session.state import session


def handler(key: str, act: Callable[[], Any]) -> Callable[[], Any]:
    handlers = session().handlers
    handlers[key] = partial(act)  # A new object, which shows that this run has drawn the widget.
    return lambda: handlers[key]() if key in handlers else None


@contextmanager
def dropping_unused_handlers() -> Iterator[None]:
    """Around a run of the page. Only one that reaches its end knows which widgets have gone."""
    handlers, before = session().handlers, dict(session().handlers)
    yield
    for key in [key for key, act in before.items() if handlers.get(key) is act]:
        del handlers[key]
