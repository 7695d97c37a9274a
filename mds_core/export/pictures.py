"""The map as a PNG, SVG or PDF file. Kaleido draws it, in the Chrome or Chromium that is installed."""

import io
import json
import re

from PIL import Image

from mds_core.analysis import Analysis
from mds_core.errors import InputError
from mds_core.figures.pictures import SIZES, Size, picture_spec
from mds_core.figures.scenery import find_shares, scene_of
from mds_core.figures.style import to_json
from mds_core.project import Project, as_project
from mds_core.support.wording import listing
from mds_core.view import View

FORMATS = ("png", "svg", "pdf")
POINTS_A_CSS_PIXEL = 0.75


def picture(
    result: Analysis | Project,
    view: View | None = None,
    *,
    format: str = "png",
    size: str = "slide",
    background: str = "white",
) -> bytes:
    """The map, laid out for its size.

    Parameters:
        result: An analysis, or a project with its overlays.
        view: Takes the place of a project's own.
        format: "png", "svg" or "pdf".
        size: "slide", "square", "85mm" or "170mm".
        background: "white", "dark" or "transparent".
    """
    if format not in FORMATS:
        raise InputError(f"format cannot be {format!r}. It must be one of {listing(FORMATS)}.")
    project = as_project(result, view)
    find_shares(project.analysis)
    spec = picture_spec(scene_of(project, hovered=()), size, background)
    chosen = SIZES[size]
    scale = {"png": chosen.scale, "svg": 1, "pdf": chosen.points_a_pixel / POINTS_A_CSS_PIXEL}[format]
    options = {"format": format, "width": chosen.canvas.width, "height": spec["layout"]["height"], "scale": scale}
    content = _drawn(json.loads(to_json(spec)), options)
    if format == "png":
        return _with_resolution(content, chosen)
    return _in_millimetres(content, chosen, spec["layout"]["height"]) if format == "svg" else content


def _drawn(figure: object, options: object) -> bytes:
    try:
        import kaleido
    except ImportError:
        raise InputError("Pictures need the extra 'pictures': pip install 'mds-explorer[pictures]'.") from None
    try:
        # MathJax would be fetched from the internet.
        return bytes(kaleido.calc_fig_sync(figure, options, kopts={"mathjax": False}))
    except kaleido.errors.ChromeNotFoundError:
        raise InputError("Pictures need Chrome or Chromium. Install one, or run kaleido_get_chrome.") from None


def _with_resolution(png: bytes, size: Size) -> bytes:
    """A document then places it at its intended width."""
    content = io.BytesIO()
    Image.open(io.BytesIO(png)).save(content, "png", dpi=(size.dots_per_inch, size.dots_per_inch))
    return content.getvalue()


def _in_millimetres(svg: bytes, size: Size, height: int) -> bytes:
    sides = f'width="{size.millimetres:g}mm" height="{size.millimetres * height / size.canvas.width:g}mm"'
    return re.sub(rb'width="[\d.]+" height="[\d.]+"', sides.encode(), svg, count=1)
