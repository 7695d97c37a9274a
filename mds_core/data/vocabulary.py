"""The words in headers, labels and titles that tell the reader what a row or column is."""

import re
from collections.abc import Sequence
from typing import Literal

NamedKind = Literal["dissimilarity", "similarity", "either"]


def _any_of(words: str) -> str:
    return "(?:" + "|".join(words.split()) + ")"


_THING = _any_of(
    "account case catalog(ue)? client code customer employee ind individual invoice item node object obs observation "
    "order participant patient person plot product quadrat rater record relev[eé] resp respondent row sample "
    "serial site specimen station stim stimulus store student subj subject judge unit user"
)
_KEY = _any_of("id uid uuid code key zip zipcode postcode fips isbn sku phone ssn identifier ref")
_NUMBER = _any_of("no nr num number nummer n° nº #")

KEY_HEADER = re.compile(rf"(.* )?{_KEY}|id .*|id{_NUMBER}|{_THING}id|phone .*|.*\b(zip|post|postal) code\b.*")
"""Names a code, whether or not its values repeat."""
ID_HEADER = re.compile(
    rf"{KEY_HEADER.pattern}|({_THING} ?)?{_NUMBER}|(?!votes? )\S+ (no|nr|#)|{_THING}"
    r"|index|idx|row ?names?|unnamed \d+|label|name"
    "|番号|编号|序号|번호|номер|№|c[oó]digo|n[uú]m[eé]ro"
)
"""Names an identifier, if its values are unique whole numbers."""
ROW_NUMBER_HEADER = re.compile(r"|row ?names?|unnamed 0")
DATE_HEADER = re.compile(
    r"(.* )?"
    + _any_of("date datum fecha day timestamp dob born birthday founded joined hired created updated opened start end")
    + r"( .*)?"
)
THING_HEADER = re.compile(_THING)
SAMPLE_HEADER = re.compile(r"sample ?(id|name|code)?")
NAME_HEADER = re.compile(rf"(.* )?(name|label|title|nom|nombre|nome)|{_THING}|company|firm|country|city|state|brand")
MEASURE_HEADER = re.compile(
    r"(.* )?"
    + _any_of("age price rank ranking score rating count size weight height length cost dose depth temp temperature")
    + r"( .*)?"
)
_RATER = _any_of(
    "respondent resp subject subj participant rater judge juge person user assessor panell?ist consumer sorter taster "
    "listener evaluator pp"
)
RATER_HEADER = re.compile(rf"{_RATER}( .*)?")
PERSON_HEADER = re.compile(rf"(id )?{_RATER}s? ?(id|code|name|{_NUMBER})?")
"""Names the raters themselves, and not their age or their group."""
OCCASION_HEADER = re.compile(
    _any_of("year month day week quarter wave visit trial session rep replicate repetition block order")
    + rf"( {_NUMBER}| id)?|(serving|presentation) (position|order)"
)
DATE_PARTS = {"month": 12, "day": 31}
"""The last word of a header, and the number on which its values end."""
PILE_HEADER = re.compile(r"(.* )?(pile|stack|group|category|cluster)( (label|name|id|no|number))?")
GROUP_HEADER = re.compile(
    r"(\S+ )?(cluster|segment|class|group|category|type)|label|target|treatment|condition"
    r"|sex|gender|race|ethnic(ity)?|religion|marital( status)?|occupation|region|country|state|site|species|brand"
)
"""Heads categories that have no order, so that small whole numbers under it are their codes."""
WEIGHT_HEADER = re.compile(r".*(weights?|wt|wgh?t)")
CARD_HEADER = re.compile(r"(card|statement|stimulus|item|object)( (label|name))?|(sample|product) name")
YEAR = re.compile(r"\b(year|yr|yob|jahr|ann[eé]e|a[ñn]o|anno)\b|年")
COORDINATES = tuple(
    (re.compile(rf"(.* )?({one})( .*)?"), re.compile(rf"(.* )?({other})( .*)?"))
    for one, other in (
        ("lat|latitude?", "lon|long|lng|longitude?"),
        ("northing|utm ?[ny]|y ?coord\\w*|coord\\w* y", "easting|utm ?[ex]|x ?coord\\w*|coord\\w* x"),
    )
)
TAXON_HEADER = re.compile(
    r"(species|sp|spp|taxon|taxa|genus|otus?|asvs?|scientific|esp[eè]ces?|especies?)( name| id| code)?"
)
TAXONOMY_HEADER = re.compile("taxonomy|(consensus )?lineage|phylum")
VARIABLE_HEADER = re.compile(
    rf"{TAXON_HEADER.pattern}|"
    + _any_of("gene variable indicator series attribute measure question feature parameter term word")
    + "( (name|id|code))?"
)
"""Heads the column of a long table whose entries are the variables."""
LISTED_HEADER = re.compile(
    rf"{VARIABLE_HEADER.pattern}|.*(species|\bspp?\b|taxon|taxa|sci(entific)? ?name|common name).*"
)
"""The same, but only so surely as to ask."""
FEATURE_HINT = re.compile(rf"{LISTED_HEADER.pattern}|.*\b(taxo\w*|genus|genera|famil(y|ies)|phylum|genes?|otus?)\b.*")
SHORT_TAXON = re.compile(
    r"(?i:(spp?|species|taxon|esp[eè]ce|especie)[\W_]?(\d+|[a-z]|[\W_]\w+))|[A-Z]\. ?[a-z]{6,}.*"
    r"|(?i:[a-z]{2,}(idae|inae|aceae|oidea|ptera|poda|phyta|mycota|chaeta|bola|nida|acea|usca)([\W_].*)?)"
)
"""`Species 4`, `S. flavilatus`, or a family or order such as `Diptera`."""
LATIN = re.compile(r"[A-Z][a-z]{3,}[ _.]([a-z]{3,}(us|a|um|is|i|ae|ens|ans|ense|ides)|spp?)([\W_].*)?")
"""A binomial that 'Economic growth' is not."""
SAVED_AXIS = re.compile(r"(pc|pc[oa]|pcoa|n?mds|umap|t ?sne|dim|dimension|axis|dca|(principal )?comp(onent)?) ?(\d\d?)")
AXIS_HINT = re.compile(rf"(.* )?{SAVED_AXIS.pattern}( .*)?")
YEAR_HEADER = re.compile(r"[XY]?(19|20)\d\d\b")
VALUE_HEADER = re.compile("(obs )?value")
COUNT_HEADER = re.compile(
    rf"({_any_of('total raw read relative rel percent pct')} )?"
    + _any_of(
        "counts? abundances? abund[aâ]ncia abondance cover biomass reads individuals presence present quantity qty"
    )
    + rf"( {_any_of('percent pct g kg m2 ha sold')})*|(n|no|number)( of)? (individuals|reads|specimens)"
)
"""Heads values that are listed only where they are not zero. It is strict: 'cloud cover' is unknown there, not zero."""
TALLY_HEADER = re.compile("n|freq|frequency")
"""The same, if the values are whole."""
_UNIT_OF_STUDY = _any_of(
    "transect[oe]? parcel[al]\\w* trap stand core tank cage batch run well school household village district province "
    "municipality team interviewer enumerator examiner observer operator location locality"
)
_CODE = _any_of(
    r"id \w*codes? c[oó]d c[oó]digo kode? nr nro psu strat(um|a) cluster\w* seq serial timestamp zip cep plz"
)
CODE_HINT = re.compile(
    rf"(.* )?{_CODE}( .*)?|(.* )?((?!mid|paid|valid|acid|lipid|solid|covid)\w+id|id\w{{0,6}}|rank)( \d+)?"
    rf"|.* (no|num|number)|.*#|n|sample size|({_THING}|{_UNIT_OF_STUDY})|duration.* sec\w*"
)
NUMBERING_HINT = re.compile(rf"({_NUMBER}|n[uú]mero|nomor) (?!of |de )\w+")
DATE_HINT = re.compile(
    r"(.* )?" + _any_of("date fecha datum doy julian month mes mois monat bulan d[ií]a jour day week year tahun rok")
)
PLACE_HINT = re.compile(
    r"[xy]( \w+)?|\w+ [xy]|(.* )?(utm\w*|gps|coord\w*|lat(i\w*)?|lo?n(g|gi\w*)?|ra|dec|ns|ew|(east|north)(ing)?)( .*)?"
)
WEIGHT_HINT = re.compile(
    r"(w|wt|wgt) (?!temp|pp[mb]|pct|mg).*|.*[vw]gh?t ?\d*|pond\w*|f ?exp|factor( exp\w*)?"
    r"|(.* )?(sampl\w+|survey|final|post\w*|design|per(son)?|household|hh|pop|[dp]|pspw) ?(weight|wt)s?"
)
SUMMARY_HINT = re.compile(r"(.* )?(tot\w*|\w*(tot|total|mean)|sum|avg|average|overall|score|index|总分|合计)( .*)?")
"""These hints mark a column as perhaps no variable. Alone, they are only reason to ask."""
PLACEHOLDER = re.compile("(open ended )?response")
"""Stands in the lower row of a header under a question that has only one column."""
UNITS_LABEL = re.compile(r"|units?( .*)?|einheit(en)?|unit[eé]s?|unidad(es)?|text|string")

TOTAL = re.compile(
    r"(.* )?(sub ?)?(totals?|totale|totaal|totalt|totaux|sums?|summe|suma|soma|somme|gesamt|insgesamt)( .*)?"
    "|all|overall|σ|margin|razem|celkem|итого|всего|合計|合计|总计|總計|計|합계"
)
STATISTICS = {
    "mean": re.compile(r"(.* )?(mean|average|avg|mittelwert|moyenne|media|média|平均)"),
    "median": re.compile("median"),
    "min": re.compile("min|minimum"),
    "max": re.compile("max|maximum"),
    "std": re.compile("sd|s d|std|st ?dev|std dev|(standard|std) deviation"),
}

BASE = re.compile("((un)?weighted )?base( .*)?|sample size|(number of )?respondents")
ABOUT_THE_TABLE = re.compile(
    r"(?i:s\.?e\.?[md]?\.? ?\(?±\)?"
    r"|(c\.?d|lsd)\.? ?\(?(p ?=|at )?(0\.05|5 ?%)\)?"
    r"|c\.?v\.? ?\(?%\)?|[pf][- ]value)|LO[DQR]"
)
"""The label of a first or last row that holds a statistic of the trial, or a laboratory's limit."""

_PAIR_ENDS = "from to|source target|origin destination|origin dest|i j|row col|row column|start end|query reference"
_PAIR_MEMBER = re.compile(rf"({_THING}|var|id|name|label|city|brand|word|seq|point|element) ?(id ?)?[12abij]")
_FAR = re.compile(
    r"dissimil|\bdist(an\w*|ância\w*|s)?\b|entfernung|afstand|距離|距离|거리|расстоян|divergen|unifrac|bray"
    r"|\b(km|kilomet\w+|miles?|mileage|met(er|re)s|(travel|driving) times?|fst)\b"
)
_NEAR = re.compile(
    r"(?<!dis)simil|\bsim\b|(?<!un)ähnlich|correl|korrel|\bcorr?\b|covarian|co ?occur|affinit|confusion|closeness"
    r"|relatedness|agreement|identity|類似|相似|相関"
)
_CORRELATION = re.compile("correl|korrel|covarian|相関")
_SCALE = re.compile(
    r"(?i)\d\s*(=|means|is\b|for\b|\()|=\s*\d|\b(alike|identical|how|(high|low|larg|small|bigg)er|ranks?|ranked)\b"
)
"""Words that explain a scale, which may run either way whatever its name."""
_COUNT_OF_CASES = re.compile(r"(?i)\b[np]\s*=\s*[\d.]+")


def words(text: str) -> str:
    """`AccountNo.` and `account_no` both give `account no`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:300])
    return " ".join(re.findall(r"(?:[^\W_]|[#°№])+", parted.lower()))


def says(pattern: re.Pattern[str], text: str) -> bool:
    return pattern.fullmatch(words(text)) is not None


def most_are(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    return sum(bool(pattern.fullmatch(name)) for name in names[:200]) > 0.6 * len(names[:200])


def names_things(header: str) -> bool:
    return says(NAME_HEADER, header) or says(ID_HEADER, header)


def names_a_key(header: str) -> bool:
    """Whether whole numbers under this header say whose or when a row is."""
    return any(says(pattern, header) for pattern in (ID_HEADER, RATER_HEADER, OCCASION_HEADER))


def names_groups(header: str) -> bool:
    """Whether whole numbers that repeat under this header are names, such as those of classes, plots or subjects."""
    return says(GROUP_HEADER, header) or says(THING_HEADER, header)


def numbers_something(header: str) -> bool:
    """As `Question_Number`, `Blinding_Code` and `Sample_Position` do."""
    return words(header).endswith((" number", " code", " position"))


def names_a_summary(label: str) -> bool:
    said = words(label)
    return any(pattern.fullmatch(said) for pattern in (TOTAL, *STATISTICS.values()))


def name_a_pair(first: str, second: str) -> bool:
    """Whether two headers are those of a pair's members, such as `from` and `to`, or `item1` and `item2`."""
    one, other = words(first).split(), words(second).split()
    ends = (pair.split() for pair in _PAIR_ENDS.split("|"))
    return any(a in one and b in other for a, b in ends) or (says(_PAIR_MEMBER, first) and says(_PAIR_MEMBER, second))


def are_twins(first: str, second: str) -> bool:
    """Whether two headers differ only in their side, as `left.id` and `right.id` do, or `film0` and `film1`."""
    sides = r"\b(left|right|first|second|a|b)\b|[012]\b"
    return first != second and re.sub(sides, "#", words(first)) == re.sub(sides, "#", words(second))


def kind_named_in(header: str, titles: Sequence[str] = ()) -> NamedKind | None:
    """What the header of some values and the titles around them say that they are; "either" if they raise a doubt."""
    if any(_SCALE.search(_COUNT_OF_CASES.sub("", text[:1000])) for text in (header, *titles)):
        return "either"
    for text in map(words, (header, *titles)):
        far, near = _FAR.search(text), _NEAR.search(text)
        if near and (far or (text != words(header) and not _CORRELATION.search(text))):
            # A title such as "Similarity ratings" stands over scales of both directions.
            return "either"
        if far or near:
            return "dissimilarity" if far else "similarity"
    return None
