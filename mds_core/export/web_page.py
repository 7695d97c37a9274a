"""The report: one HTML file that works offline, and whose own policy forbids any request."""

from collections.abc import Collection
from html import escape
from pathlib import Path
from string import Template

from plotly.offline import get_plotlyjs

from mds_core.analysis import Analysis
from mds_core.export.sections import map_figure, sections
from mds_core.export.segment_sections import segment_list
from mds_core.figures.live import explorer_source
from mds_core.project import Project, as_project
from mds_core.sharing.picture import Picture, title_of
from mds_core.sharing.trimming import trim
from mds_core.view import View


def report(result: Analysis | Project | Picture, view: View | None = None, *, also: Collection[str] = ()) -> bytes:
    """A web page with the map, what explains it and its diagnostics. It holds at most what `trim` keeps.

    Parameters:
        result: An analysis, a project, or a view-only picture, of which the report is the map and its segments.
        view: Takes the place of a project's own.
        also: More columns, which the map's hover and a table list.
    """
    if isinstance(result, Picture):
        title, body = result.title, [map_figure(result.scene)]
        if result.segments and result.scene.groups:
            body.append(segment_list(result.scene.groups.title, result.segments))
    else:
        project = trim(as_project(result, view), also)
        title, body = title_of(project.view, len(project.analysis.labels)), list(sections(project, tuple(also)))
    template = Template(Path(__file__).with_name("report.html").read_text("utf-8"))
    sources = {"plotly": get_plotlyjs(), "explorer": explorer_source("js"), "styles": explorer_source("css")}
    return template.substitute(sources, title=escape(title), body="\n".join(body)).encode()
