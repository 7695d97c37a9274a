"""What the reader reports as it goes: sentences for the user, facts for the methods, and the parts left out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from mds_core.data.dataset import Dataset
from mds_core.data.facts import Fact
from mds_core.data.read_options import LeftOut, Part

Note = str | Fact | LeftOut
Notes = list[Note]


@dataclass(frozen=True)
class Skipped(LeftOut):
    """A part that is listed among those left out, but is too usual to deserve a note."""


def kept_by(part: Part) -> dict[str, tuple[Part]]:
    """The override that brings a part back."""
    return {"keep": (part,)}


def with_notes(dataset: Dataset, notes: Iterable[Note]) -> Dataset:
    """The dataset with each note added where it belongs."""
    notes = list(notes)
    words = [note for note in notes if not isinstance(note, Fact | Skipped)]
    sentences = [note if isinstance(note, str) else note.words for note in words]
    left_out = (*dataset.source.left_out, *(note for note in notes if isinstance(note, LeftOut)))
    return replace(
        dataset,
        notes=tuple(dict.fromkeys([*dataset.notes, *sentences])),
        facts=(*dataset.facts, *(note for note in notes if isinstance(note, Fact))),
        source=replace(dataset.source, left_out=left_out),
    )
