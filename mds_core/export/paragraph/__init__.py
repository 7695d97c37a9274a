"""The analysis in words for a paper: the data, the distances, the map, its fit and any test of groups."""

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.errors import InputError
from mds_core.export.paragraph.distances import on_distances
from mds_core.export.paragraph.fit import on_fit, on_map
from mds_core.export.paragraph.groups import group_test, on_groups
from mds_core.insight.groups import GroupTest
from mds_core.insight.orientation import axis_labels
from mds_core.view import View


def methods(result: Analysis, view: View | None = None) -> str:
    """A paragraph that states what was done, with a test of the groups that colour the view."""
    view = view or View()
    return paragraph(result, result.dataset, view, group_test(result, view))


def paragraph(result: Analysis, untrimmed: Dataset, view: View, test: GroupTest | InputError | None) -> str:
    """`untrimmed` gives counts alone, never a name or a value."""
    sentences = [*on_distances(result, untrimmed), *on_map(result), *on_fit(result)]
    if axis_labels(result, view) != result.axes:
        sentences.append("The map was rotated for display.")
    if isinstance(test, GroupTest):
        sentences += on_groups(test, str(view.grouped_by), len(result.labels))
    return " ".join(sentences)
