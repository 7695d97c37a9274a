"""The words in headers, labels and titles that tell the reader what a row or column is."""

import re
from typing import Literal


def _any_of(words: str) -> str:
    return "(?:" + "|".join(words.split()) + ")"


_THING = _any_of(
    "account case client code customer employee ind individual invoice item node object obs observation order "
    "participant patient person plot product quadrat rater record relev[eé] resp respondent row sample serial site "
    "specimen station stim stimulus store student subj subject judge unit user"
)
_KEY = _any_of("id uid uuid code key zip zipcode postcode fips isbn sku phone ssn identifier")
_NUMBER = _any_of("no nr num number nummer n° nº #")

KEY_HEADER = re.compile(rf"(.* )?{_KEY}|id .*|{_THING}id|phone .*")
"""Names a code, whether or not its values repeat."""
ID_HEADER = re.compile(
    rf"{KEY_HEADER.pattern}|({_THING} ?)?{_NUMBER}|(?!votes? )\S+ (no|nr|#)|{_THING}"
    r"|index|idx|row ?names?|unnamed \d+|label|name"
    "|番号|编号|序号|번호|номер|№|c[oó]digo|n[uú]m[eé]ro"
)
"""Names an identifier, if its values are unique whole numbers."""
DATE_HEADER = re.compile(
    r"(.* )?"
    + _any_of("date datum fecha day timestamp dob born birthday founded joined hired created updated opened start end")
    + r"( .*)?"
)
THING_HEADER = re.compile(_THING)
NAME_HEADER = re.compile(rf"(.* )?(name|label|title|nom|nombre|nome)|{_THING}|company|firm|country|city|state|brand")
MEASURE_HEADER = re.compile(
    r"(.* )?"
    + _any_of("age price rank ranking score rating count size weight height length cost dose depth temp temperature")
    + r"( .*)?"
)
RATER_HEADER = re.compile(
    _any_of("respondent resp subject subj participant rater judge person user assessor trial session rep replicate")
    + r"( .*)?"
)
VARIABLE_HEADER = re.compile(
    _any_of("species taxon taxa otu asv gene variable indicator attribute measure question feature parameter term word")
    + "( (name|id|code))?"
)
"""Heads the column of a long table whose entries are the variables."""
PERIOD_HEADER = re.compile(_any_of("year month week quarter wave"))
COUNT_HEADER = re.compile(
    rf"({_any_of('total raw read relative rel percent pct')} )?"
    + _any_of("counts? abundances? cover biomass reads individuals presence present quantity qty")
    + rf"( {_any_of('percent pct g kg m2 ha sold')})*|(n|no|number)( of)? (individuals|reads|specimens)"
)
"""Heads values that are listed only where they are not zero. It is strict: 'cloud cover' is unknown there, not zero."""
TALLY_HEADER = re.compile("n|freq|frequency")
"""The same, if the values are whole."""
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

_PAIR_ENDS = "from to|source target|origin destination|origin dest|i j|row col|row column|start end|query reference"
_PAIR_MEMBER = re.compile(rf"({_THING}|var|id|name|label|city|brand|word|seq|point|element) ?(id ?)?[12abij]")
_FAR = re.compile(
    r"dissimil|\bdist(an\w*|ância\w*|s)?\b|entfernung|afstand|距離|距离|거리|расстоян|divergen|differen|unifrac|bray"
    r"|\b(km|kilomet\w+|miles?|mileage|met(er|re)s|minutes|hours|duration|travel|cost|fst)\b"
)
_NEAR = re.compile(
    r"(?<!dis)simil|\bsim\b|(?<!un)ähnlich|correl|korrel|\bcorr?\b|covarian|co ?occur|affinit|confusion|closeness"
    r"|relatedness|agreement|identity|類似|相似|相関"
)


def words(text: str) -> str:
    """`AccountNo.` and `account_no` both give `account no`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:300])
    return " ".join(re.findall(r"(?:[^\W_]|[#°№])+", parted.lower()))


def says(pattern: re.Pattern[str], text: str) -> bool:
    return pattern.fullmatch(words(text)) is not None


def names_things(header: str) -> bool:
    return says(NAME_HEADER, header) or says(ID_HEADER, header)


def names_a_summary(label: str) -> bool:
    return any(says(pattern, label) for pattern in (TOTAL, *STATISTICS.values()))


def name_a_pair(first: str, second: str) -> bool:
    """Whether two headers are those of a pair's members, such as `from` and `to`, or `item1` and `item2`."""
    one, other = words(first).split(), words(second).split()
    ends = (pair.split() for pair in _PAIR_ENDS.split("|"))
    return any(a in one and b in other for a, b in ends) or (says(_PAIR_MEMBER, first) and says(_PAIR_MEMBER, second))


def kind_named_in(*texts: str) -> Literal["dissimilarity", "similarity"] | None:
    """The kind that the first text to name exactly one kind names."""
    for text in map(words, texts):
        far, near = _FAR.search(text), _NEAR.search(text)
        if bool(far) != bool(near):
            return "dissimilarity" if far else "similarity"
    return None
