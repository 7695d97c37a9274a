"""The sentences on segments, and on groups that were picked by hand."""

from collections.abc import Iterator

from mds_core.analysis import Analysis
from mds_core.insight.clusters import tree
from mds_core.insight.segments.membership import shown_partition
from mds_core.insight.segments.suggestion import suggestion_from
from mds_core.support.caching import Cached
from mds_core.support.wording import count, joined
from mds_core.view import View


def on_segments(result: Analysis, view: View, cached: Cached) -> Iterator[str]:
    """Those that colour the map."""
    found = shown_partition(result, view, cached)
    if found is None:
        return
    sizes = joined([f"{size:,}" for size in found.sizes[: found.real]])
    if found.are_own:
        yield f"The analyst picked {count(found.real, 'group')} on the map (n = {sizes}) and did not test them."
        return
    if found.are_held:
        yield (
            f"The objects were those of {found.real} of {view.clusters} segments (n = {sizes}), found by Ward's (1963) "
            "method before the filter and not tested."
        )
        return
    merges = cached(tree, result)
    leaves = f" of {len(merges.merges) + 1:,} landmarks, each object joining its nearest" if merges.is_sampled else ""
    yield (
        f"The objects were divided into {count(found.real, 'segment')} (n = {sizes}) by Ward's (1963) method on the "
        f"original distances{leaves}."
    )
    suggestion = cached(suggestion_from, result, merges)
    if suggestion.is_clear:
        yield f"Gaps deeper than those in simulated uniform data supported {suggestion.number} segments."
    else:
        yield "At no number were all the segments parted by gaps deeper than those in simulated uniform data."
    yield "Segments were not tested against the distances that made them."
