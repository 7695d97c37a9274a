"""An analysis as files and text. With a `View`, coordinates are turned as it turns them."""

from typing import TYPE_CHECKING

from mds_core.support.lazy import lazy_names

if TYPE_CHECKING:
    from mds_core.export.prose import methods
    from mds_core.export.python import script
    from mds_core.export.summary import starts_sentence
    from mds_core.export.tables import coordinates, csv
    from mds_core.export.web_page import report
    from mds_core.export.xlsx import workbook

_MODULES = {
    "prose": ("methods",),
    "python": ("script",),
    "summary": ("starts_sentence",),
    "tables": ("coordinates", "csv"),
    "web_page": ("report",),
    "xlsx": ("workbook",),
}
__getattr__ = lazy_names(__name__, _MODULES)
__all__ = ["coordinates", "csv", "methods", "report", "script", "starts_sentence", "workbook"]
