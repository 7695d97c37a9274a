"""The analysis in words for a paper: the data, the distances, the map, its fit and any tests."""

from mds_core.analysis import Analysis
from mds_core.export.paragraph.distances import on_distances
from mds_core.export.paragraph.fit import on_fit, on_map
from mds_core.export.paragraph.groups import on_findings
from mds_core.export.paragraph.respondents import on_respondents
from mds_core.export.paragraph.segments import on_segments
from mds_core.insight.findings import for_groups, group_test, tests_its_colour
from mds_core.insight.on_screen import axis_labels
from mds_core.support.caching import Cached, compute
from mds_core.view import View


def methods(result: Analysis, view: View | None = None, *, cached: Cached = compute) -> str:
    """A paragraph that states what was done. That of a trimmed copy lacks only the names of what was chosen.

    Parameters:
        result: The analysis.
        view: Decides which groups and arrows are tested, and whether the map was rotated.
        cached: Called for each test.
    """
    view = view or View()
    sentences = [*on_distances(result), *on_map(result), *on_fit(result)]
    sentences += on_respondents(result, view, cached)
    if axis_labels(result, view) != result.axes:
        sentences.append("The map was rotated for display.")
    test = cached(group_test, result, for_groups(view)) if tests_its_colour(result, view) else None
    return " ".join([*sentences, *on_segments(result, view, cached), *on_findings(result, view, test, cached)])
