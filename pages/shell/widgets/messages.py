"""Messages that quote users' text, which Streamlit would otherwise read as Markdown."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from mds_core.errors import InputError
from mds_core.support.wording import count

# Markup, the starts of links and emoji, and what Streamlit would turn into arrows and dashes.
_RISKY = re.compile(r"[\\`*\[\]<>#$~|&@{}]|:\S|--|www\.|(?<![^\W_])_|_(?![^\W_])", re.IGNORECASE)
_OPENS_A_BLOCK = re.compile(r"([-+]|\d+[.)])$")
NOTES_IN_VIEW = 2


def literal(text: str) -> str:
    """Markdown that shows as `text`. Risky words go in code spans, since a backslash would leave a link live."""
    words = text.split()
    for at, word in enumerate(words):
        if _RISKY.search(word) or (at == 0 and _OPENS_A_BLOCK.match(word)):
            fence = "`" * (max(map(len, re.findall("`+", word)), default=0) + 1)
            words[at] = f"{fence} {word} {fence}"
    return " ".join(words)


@contextmanager
def caught() -> Iterator[None]:
    """Where an `InputError` becomes a message."""
    try:
        yield
    except InputError as error:
        st.error(literal(str(error)), icon=":material/error:")


def show_notes(notes: Sequence[str], most: int = NOTES_IN_VIEW) -> None:
    """Always one element, so that what follows keeps its place on the page."""
    shown = len(notes) if len(notes) <= most + 1 else most
    with st.container(gap="xxsmall"):
        for note in notes[:shown]:
            st.caption(f":material/info: {literal(note)}")
        if rest := notes[shown:]:
            with st.expander(count(len(rest), "more note"), type="compact"):
                for note in rest:
                    st.caption(literal(note))


def fold_notes(lead: str, notes: Sequence[str]) -> None:
    """One line that opens on the notes, where room is short. It shows the first of them, or `lead` if there is none."""
    with st.container(gap="xxsmall", key="folded_notes"):
        if not notes:
            st.caption(literal(lead))
            return
        line = f":material/info: **{count(len(notes), 'note')}** · {literal(notes[0])}"
        with st.expander(line, type="compact"):
            for note in filter(None, [lead, *notes]):
                st.caption(literal(note))
