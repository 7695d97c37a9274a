"""What is particular to the files of one program, each known by its header."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mds_core.data.dataset import Content
from mds_core.data.vocabulary import NamedKind


@dataclass(frozen=True)
class Program:
    name: str
    signature: str
    """A pattern for the start of its header, with a tab after each cell."""
    own_columns: str = "(?!)"
    """A pattern for the headers of its bookkeeping, which are no variables."""
    last_header: str = "(?!)"
    """A pattern for the first cell of the last row of a header that has several."""
    label: str = ""
    level: str = ""
    """The column for each of whose values the table is repeated."""
    objects_in_columns: bool = False
    content: Content | None = None
    pair: tuple[str, ...] = ()
    values: Mapping[str, NamedKind] = field(default_factory=dict)
    """The columns that may hold a pair's value, the usual one first."""

    @property
    def leaves_gaps(self) -> bool:
        """A survey tool's blanks are unanswered questions, and never zeros."""
        return bool(self.name) and self.content is None

    def owns(self, header: str) -> bool:
        return re.fullmatch(self.own_columns, header, re.IGNORECASE) is not None


_SAVED_BY_SPSS = r"CLU\d+_\d+|QCL_\d+|FAC\d+_\d+|(MAH|ZRE|ZPR)_\d+|filter_\$"
_LAST_PAGE = "Letzte Seite|Dernière page|[ÚU]ltima p[áa]gina|Laatste pagina"
_TEXT = r"(\. [^\t]*)?"
"""LimeSurvey may write each question after its code."""
PROGRAMS = (
    Program(
        "Qualtrics",
        r"(?=(.*\t)?Response ?Id\t)(.*\t)?(Progress|Duration.*seconds.?|ResponseSet)\t",
        r"(Start|End|Recorded) ?Date|Status|Response ?(Type|Id|Set)|IP ?Address|Progress|Duration.*seconds.*|Finished"
        r"|Recipient.*|External.*Reference|Location ?(L\w+|Accuracy)|Distribution ?Channel|User ?Language"
        r"|Q_\w+|SC\d+|.*_DO(_.*)?|.*[ _.]((First|Last)[ .]Click|Page[ .]Submit|Click[ .]Count)",
        last_header=r"\{.ImportId|Start ?Date$",
        label="ResponseId",
    ),
    Program(
        "Qualtrics",
        r"V1\tV2\t(.*\t)?LocationLatitude\t",
        r"V([2-9]|10)|Location\w+",
        last_header=r"ResponseID|\{.ImportId",
        label="V1",
    ),
    Program("Qualtrics", r"Duration \(in seconds\)\t", r"Duration.*", last_header=r"\{.ImportId"),
    Program(
        "Wenjuanxing",
        r"序号\t(.*\t)?提交答卷时间\t所用时间\t",
        "提交答卷时间|所用时间|来源(详情)?|来自IP|总分",
        label="序号",
    ),
    Program(
        "SurveyMonkey",
        r"Respondent[ _]?ID\tCollector[ _]?ID\t",
        r"Collector.?ID|(Start|End).?Date|date_\w+|(IP|Email).?Address|(First|Last).?Name|Custom.?(Data.*|\d)",
    ),
    Program(
        "LimeSurvey",
        rf"(id|Response ID){_TEXT}\t(submitdate|Date submitted){_TEXT}\t|[^\t]*\bID\b[^\t]*\t[^\t]*\t({_LAST_PAGE})\t",
        r"(submitdate|last ?page|start ?language|seed|token|startdate|datestamp|ipaddr|refurl|interviewtime"
        rf"|groupTime\d+){_TEXT}|Date .*|(.*Time\. )?(Total|Group|Question) time.*"
        rf"|{_LAST_PAGE}|Start-?(Sprache|taal)|Langue de départ|(Lenguaje|Idioma) inicial|Lingua iniziale"
        r"|Zufallsgeneratorstartwert|Tête de série|Semilla|Semente|Seme|Zaad|(Gesamt|Gruppen|Fragen?)zeit(:.*)?"
        r"|(Temps|Ti?empo) totale?|Totale tijd|(Durée pour|Ti?empo (de|do|da|per)\w*|Groepstijd|Vraagtijd)\b.*:.*",
    ),
    Program(
        "SoSci Survey",
        r"CASE\t(SERIAL\t)?(REF\t)?QUESTNNR\t",
        r"SERIAL|REF|QUESTNNR|MODE|LANGUAGE|STARTED|TIME(\d+|_SUM|_RSI)|MAILSENT|LASTDATA|STATUS|FINISHED|Q_VIEWER"
        r"|(LAST|MAX)PAGE|MISSING|MISSREL|DEG_\w+",
        label="CASE",
    ),
    Program(
        "REDCap",
        r"(.*\t)?redcap_\w+\t|(record|study|participant)[_ ]id\t(.*\t)?(\w+_complete|Complete\?)\t",
        r"redcap_(survey_identifier|repeat_instance|data_access_group)|\w+_(complete|timestamp)|Complete\?",
    ),
    Program(
        "Microsoft Forms",
        r"ID\tStart time\tCompletion time\t",
        r"(Start|Completion|Last modified) time|Email|Name|Total points|(Points|Feedback) - .*",
        label="ID",
    ),
    Program("SPSS", rf"(.*\t)?({_SAVED_BY_SPSS})\t", _SAVED_BY_SPSS),
    Program("Stata", r"(.*\t)?(_est_\w+|_merge)\t", r"_est_\w+|_merge"),
    Program("KoboToolbox", r"start\tend\t(.*\t)?_uuid\t", r"start|end|today|deviceid|_.*"),
    Program(
        "QIIME",
        r"(# ?(OTU|ASV|Feature)[ _]?(ID)?|OTU[ _.]?ID|Feature[ -]?ID)\t",
        objects_in_columns=True,
        content="reads",
    ),
    Program(
        "mothur",
        r"label\tGroup\tnum(Otus|ASVs)\t",
        r"label|num(Otus|ASVs)",
        label="Group",
        level="label",
        content="reads",
    ),
    Program("mothur", r"Representative_Sequence\ttotal\t", "total", objects_in_columns=True, content="reads"),
    Program(
        "PLINK",
        r"#?FID1\tIID1\tFID2\tIID2\t(.*\t)?DST\t",
        pair=("IID1", "IID2"),
        values={"DST": "similarity", "PI_HAT": "similarity"},
    ),
)
NONE = Program("", "(?!)")


def program_of(header: Sequence[str]) -> Program:
    line = "".join(f"{cell}\t" for cell in header[:1000])
    return next((program for program in PROGRAMS if re.match(program.signature, line, re.IGNORECASE)), NONE)
