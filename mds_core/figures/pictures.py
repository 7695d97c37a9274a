"""Maps laid out for a slide or a journal's column, whatever the size of the window."""

from dataclasses import dataclass

from mds_core.errors import InputError
from mds_core.figures.scatter import scene_spec
from mds_core.figures.scene import Scene
from mds_core.figures.style import INK, VEIL, Canvas, Spec
from mds_core.support.wording import listing

MILLIMETRES_AN_INCH = 25.4


@dataclass(frozen=True)
class Size:
    """A canvas, and the width at which it is meant to be seen. Together they decide how large its text is."""

    name: str
    canvas: Canvas
    millimetres: float
    dots_per_inch: int

    @property
    def points_a_pixel(self) -> float:
        return self.millimetres / MILLIMETRES_AN_INCH * 72 / self.canvas.width

    @property
    def scale(self) -> float:
        """The pixels of a PNG for each of the canvas."""
        return round(self.millimetres / MILLIMETRES_AN_INCH * self.dots_per_inch) / self.canvas.width


@dataclass(frozen=True)
class Background:
    paper: str
    ink: str
    veil: str


# Medium text is 14 pt on a slide and 8 pt in a journal, where small text is 7 pt. A journal's figure grows downwards
# to hold its title and legend.
SIZES = {
    "slide": Size("Slide, 16:9", Canvas(800, 450, is_picture=True, least_plot=0.25), 338.667, 192),
    "square": Size("Square", Canvas(600, 600, is_picture=True, least_plot=0.25), 190.5, 288),
    "85mm": Size("85 mm", Canvas(360, 330, is_picture=True, least_plot=0.86), 85, 600),
    "170mm": Size("170 mm", Canvas(720, 480, is_picture=True, least_plot=0.86), 170, 600),
}
BACKGROUNDS = {
    "white": Background("white", INK, VEIL),
    "dark": Background("#0E1117", "#FAFAFA", "rgba(14,17,23,0.8)"),
    "transparent": Background("rgba(0,0,0,0)", INK, "rgba(0,0,0,0)"),
}


def picture_spec(scene: Scene, size: str = "slide", background: str = "white") -> Spec:
    """As vectors throughout in 2D, and with no trace of the groups that are hidden."""
    for name, value, options in (("size", size, SIZES), ("background", background, BACKGROUNDS)):
        if value not in options:
            raise InputError(f"{name} cannot be {value!r}. It must be one of {listing(options)}.")
    canvas, colors = SIZES[size].canvas, BACKGROUNDS[background]
    spec = scene_spec(scene, canvas)
    layout = spec["layout"] | {"width": canvas.width, "paper_bgcolor": colors.paper}
    layout["font"]["color"] = colors.ink
    for label in layout.get("scene", layout)["annotations"]:
        if "bgcolor" in label:
            label["bgcolor"] = colors.veil
    traces = [
        trace | {"type": "scatter"} if trace["type"] == "scattergl" else trace
        for trace in spec["data"]
        if trace.get("visible") != "legendonly"
    ]
    return {"data": traces, "layout": layout}
