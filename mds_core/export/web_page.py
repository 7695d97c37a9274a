"""The report: one HTML file that works offline, and whose own policy forbids any request."""

from collections.abc import Collection
from pathlib import Path
from string import Template

from plotly.offline import get_plotlyjs

from mds_core.analysis import Analysis
from mds_core.export.sections import sections
from mds_core.project import Project, as_project
from mds_core.sharing.trimming import trim
from mds_core.view import View


def report(result: Analysis | Project, view: View | None = None, *, also: Collection[str] = ()) -> bytes:
    """It holds what a link would: see `trim`."""
    project = as_project(result, view)
    # The paragraph counts what was left out, which the trimmed project no longer knows, but names none of it.
    body = sections(trim(project, also), project.analysis.dataset)
    template = Template(Path(__file__).with_name("report.html").read_text("utf-8"))
    return template.substitute(plotly=get_plotlyjs(), body="\n".join(body)).encode()
