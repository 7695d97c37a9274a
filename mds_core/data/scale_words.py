"""The words of survey scales, by language.

A ladder runs from low to high. Commas part its steps, and slashes the words that share one. Case, accents, spaces and
punctuation do not count.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    poles: str = ""
    """Opposites, each as `low > high`. A strength goes before or after a pole, or in the place of its `_`."""
    strengths: str = ""
    """A ladder, whose blank step is the bare pole."""
    middles: str = ""
    qualities: str = ""
    """Words with no opposite, each of which goes in the place of the `_` in `degrees`."""
    degrees: str = ""
    ladders: tuple[str, ...] = ()


ENGLISH = Language(
    poles="disagree > agree, dissatisfied > satisfied, unsatisfied > satisfied, unlikely > likely, "
    "unimportant > important, inaccurate > accurate, dislike > like, disapprove > approve, oppose > support, "
    "oppose > favor, unfavorable > favorable, unfavorably > favorably, uncomfortable > comfortable, unhappy > happy, "
    "false/untrue > true, difficult > easy, negative > positive, worse > better",
    strengths="slightly/a little/mildly, somewhat/tend to/rather/fairly/partly/partially, moderately, mostly/quite, , "
    "very/strongly/much/a lot, very much/very strongly, extremely/completely/totally/entirely/definitely",
    middles="neutral/neither/undecided/no change/about the same/indifferent/neither {0} nor {1}/neither {0} or {1}",
    qualities="important, likely, satisfied, useful, interested, familiar, confident, concerned, effective, helpful",
    degrees="not at all/not at all _/not _ at all, not _, not very _/not so _/not too _, slightly _/a little _, "
    "somewhat _, moderately _/fairly _, quite _, _, very _, extremely _",
    ladders=(
        "never, almost never/hardly ever/very rarely, rarely/seldom, occasionally, sometimes, about half the time, "
        "fairly often, often/frequently, usually/most of the time, very often/very frequently, almost always, "
        "always/all the time/all of the time",
        "never, yearly/once a year, a few times a year, less than once a month, monthly/once a month, "
        "a few times a month/several times a month, weekly/once a week, a few times a week/several times a week, "
        "daily/every day/once a day, several times a day",
        "not at all, several days, more than half the days, nearly every day",
        "terrible, very poor/very bad, poor/bad, below average, fair, average/ok/okay/neutral/acceptable/satisfactory, "
        "above average, good, very good, excellent, outstanding",
        "not at all/none at all, very little/not much, a little/slightly/a little bit, somewhat/some, "
        "moderately/a moderate amount, quite a bit, a lot/much/very, very much/a great deal, extremely",
        "none, very low, low, medium/moderate, high, very high",
        "none, mild, moderate, severe, very severe",
        "definitely not, probably not, might or might not/maybe, probably/probably yes, definitely/definitely yes",
        "not like me at all/not at all like me, not like me, a little like me, somewhat like me, like me, "
        "very much like me",
        "sd, d, n/u, a, sa",
    ),
)
JUST_ABOUT_RIGHT = Language(
    poles="too weak > too strong, too little > too much, too low > too high, too light > too dark, "
    "too soft > too hard, too soft > too firm, too thin > too thick, too small > too large, too short > too long, "
    "not _ enough > too much, not _ sweet enough > too sweet, not _ salty enough > too salty",
    strengths="slightly/a little/a bit, somewhat, , much/far/way/nearly",
    middles="just about right/just right/about right/jar",
)
SPANISH = Language(
    poles="en desacuerdo/desacuerdo > de acuerdo/acuerdo, insatisfecho/insatisfecha > satisfecho/satisfecha, "
    "improbable > probable, me disgusta > me gusta, difícil > fácil",
    strengths="ligeramente/un poco/poco, algo/parcialmente/más bien, moderadamente, , bastante, muy/mucho, "
    "totalmente/completamente/extremadamente/muchísimo",
    middles="neutral/neutro/indiferente/indeciso/ni {0} ni {1}",
    qualities="importante, satisfecho, probable, útil, de acuerdo",
    degrees="nada _, poco _, algo _, neutral/indiferente/moderadamente _, _, bastante _, muy _, "
    "totalmente _/extremadamente _",
    ladders=(
        "nunca, casi nunca, rara vez/raramente/pocas veces, ocasionalmente, a veces/algunas veces, "
        "a menudo/frecuentemente/con frecuencia/muchas veces, muy a menudo/muy frecuentemente, casi siempre, siempre",
        "pésimo/pésima, muy malo/muy mala, malo/mala/deficiente, regular, aceptable, bueno/buena, "
        "muy bueno/muy buena, excelente",
        "nada, muy poco, poco, algo/regular, bastante, mucho",
        "muy bajo/muy baja, bajo/baja, medio/media, alto/alta, muy alto/muy alta",
    ),
)
PORTUGUESE = Language(
    poles="discordo > concordo, insatisfeito/insatisfeita > satisfeito/satisfeita, desgostei > gostei",
    strengths="ligeiramente/um pouco, parcialmente/em parte, moderadamente, , muito/fortemente, "
    "totalmente/plenamente/completamente/extremamente/muitíssimo",
    middles="neutro/indiferente/indeciso/nem {0} nem {1}/não {0} nem {1}",
    qualities="importante, satisfeito, provável, útil",
    degrees="nada _, pouco _, neutro/indiferente/moderadamente _, _, muito _, totalmente _/extremamente _",
    ladders=(
        "nunca, quase nunca, raramente/poucas vezes, ocasionalmente, às vezes/algumas vezes, "
        "frequentemente/muitas vezes, quase sempre, sempre",
        "péssimo/péssima, muito ruim/muito mau, ruim/mau, regular/razoável, bom/boa, muito bom/muito boa, "
        "ótimo/ótima, excelente",
    ),
)
FRENCH = Language(
    poles="en désaccord/pas d'accord/pas _ d'accord > d'accord/en accord, insatisfait > satisfait",
    strengths="un peu/légèrement, plutôt/assez, , très/fortement, tout à fait/du tout/totalement/complètement",
    middles="neutre/indifférent/ni {0} ni {1}",
    qualities="important, satisfait, probable, utile, d'accord",
    degrees="pas du tout _, pas _, peu _/plutôt pas _, neutre/moyennement _, assez _/plutôt _, _, très _/tout à fait _",
    ladders=(
        "jamais, presque jamais, rarement, occasionnellement, parfois/quelquefois/de temps en temps, souvent, "
        "très souvent, presque toujours, toujours",
        "très mauvais/très mauvaise, mauvais/mauvaise, médiocre, passable, moyen/moyenne, bon/bonne/bien, "
        "très bon/très bonne/très bien, excellent/excellente",
    ),
)
GERMAN = Language(
    poles="stimme _ nicht zu/lehne _ ab > stimme _ zu, trifft _ nicht zu > trifft _ zu, unzufrieden > zufrieden, "
    "unwichtig > wichtig, unwahrscheinlich > wahrscheinlich",
    strengths="eher, überwiegend/weitgehend/ziemlich, , sehr/stark, "
    "gar/überhaupt/voll/voll und ganz/völlig/vollkommen/vollständig",
    middles="neutral/teils teils/weder noch/unentschieden/weder {0} noch {1}/trifft teilweise zu/stimme teilweise zu",
    qualities="wichtig, interessant, zufrieden, wahrscheinlich, hilfreich, nützlich",
    degrees="gar nicht _/überhaupt nicht _, nicht _, kaum _/wenig _/weniger _/eher nicht _, etwas _/mäßig _/neutral, "
    "eher _/ziemlich _, _, sehr _, äußerst _",
    ladders=(
        "nie/niemals/gar nicht, fast nie/sehr selten, selten, eher selten, gelegentlich, manchmal, "
        "eher oft/eher häufig, oft/häufig, sehr oft/sehr häufig, meistens, fast immer, immer",
        "sehr schlecht, schlecht, eher schlecht, mittel/mittelmäßig/neutral, eher gut, gut, sehr gut, ausgezeichnet",
    ),
)
ITALIAN = Language(
    poles="in disaccordo > d'accordo, insoddisfatto > soddisfatto",
    strengths="parzialmente/abbastanza, , molto/fortemente, completamente/totalmente/del tutto/pienamente",
    middles="neutrale/neutro/indifferente/incerto/né {0} né {1}",
    qualities="d'accordo, soddisfatto, importante",
    degrees="per niente _/per nulla _, poco _, abbastanza _, _, molto _, del tutto _",
    ladders=(
        "mai, quasi mai, raramente, a volte/qualche volta/talvolta, spesso, molto spesso, quasi sempre, sempre",
        "pessimo, scarso/insufficiente, sufficiente, discreto, buono, molto buono, ottimo, eccellente",
        "per niente/per nulla, poco, abbastanza, molto, moltissimo",
    ),
)
DUTCH = Language(
    poles="oneens/mee oneens/niet mee eens > eens/mee eens, ontevreden > tevreden",
    strengths="enigszins/een beetje/eerder, , zeer/sterk, helemaal/volledig",
    middles="neutraal/noch {0} noch {1}/niet {0} niet {1}",
    ladders=(
        "nooit, bijna nooit, zelden, soms, regelmatig, vaak, meestal, bijna altijd, altijd",
        "zeer slecht, slecht, matig, redelijk/voldoende, goed, zeer goed, uitstekend",
    ),
)
INDONESIAN = Language(
    qualities="setuju, bersetuju, puas, baik, suka, penting, sesuai",
    degrees="sangat tidak _, tidak _, kurang _/agak tidak _, netral/neutral/ragu/ragu-ragu/biasa/biasa saja, "
    "cukup/cukup _/agak _, _, sangat _, amat sangat _",
    ladders=(
        "tidak pernah, sangat jarang/hampir tidak pernah, jarang, kadang/kadang-kadang, sering, sangat sering, selalu",
        "sangat buruk/sangat kurang, buruk, kurang, cukup/sedang, baik, sangat baik",
        "sts, ts, ks, n/r/rr, cs, s, ss",
    ),
)
TURKISH = Language(
    poles="katılmıyorum > katılıyorum, memnun değilim > memnunum, yanlış > doğru, önemsiz > önemli",
    strengths="kısmen/biraz, çoğunlukla, , çok, kesinlikle/tamamen/hiç",
    middles="kararsızım/fikrim yok/nötr/ne {0} ne {1}/orta düzeyde katılıyorum",
    ladders=(
        "hiç/hiçbir zaman/asla, nadiren, ara sıra, bazen, sık sık/sıklıkla, genellikle/çoğu zaman, her zaman/daima",
        "çok kötü, kötü, orta, iyi, çok iyi, mükemmel",
    ),
)
RUSSIAN = Language(
    poles="не согласен/не согласна > согласен/согласна, не удовлетворен > удовлетворен",
    strengths="скорее/частично, , полностью/совершенно/абсолютно/совсем",
    middles="нейтрально",
    ladders=(
        "никогда, очень редко, редко, иногда, часто, очень часто, почти всегда, всегда",
        "очень плохо, плохо, удовлетворительно/средне, хорошо, очень хорошо, отлично",
    ),
)
CHINESE = Language(
    poles="不同意/不_同意 > 同意, 不满意/不_满意 > 满意, 不滿意/不_滿意 > 滿意, 不符合/不_符合 > 符合, "
    "不重要/不_重要 > 重要",
    strengths="有点/有點, 比较/比較/较/太/基本, , 很, 非常/完全/十分",
    middles="一般/普通/中立/不确定/不確定",
    ladders=(
        "从不/從不/从来不, 很少, 偶尔/偶爾, 有时/有時, 经常/經常, 总是/總是",
        "非常差, 很差, 差/较差, 一般/普通, 好/较好, 很好, 非常好",
    ),
)
JAPANESE = Language(
    poles="そう思わない > そう思う, 当てはまらない/あてはまらない > 当てはまる/あてはまる, 不満 > 満足",
    strengths="やや/あまり/少し/どちらかといえば, , とても/非常に/全く/まったく/強く/大変",
    middles="どちらともいえない/どちらとも言えない/どちらでもない/普通",
)
KOREAN = Language(
    poles="그렇지 않다/아니다 > 그렇다, 불만족 > 만족, 동의하지 않는다 > 동의한다, 중요하지 않다 > 중요하다",
    strengths="약간/별로/대체로/다소/어느 정도, , 매우/전혀",
    middles="보통/보통이다",
)
LANGUAGES = (
    *(ENGLISH, JUST_ABOUT_RIGHT, SPANISH, PORTUGUESE, FRENCH, GERMAN, ITALIAN, DUTCH),
    *(INDONESIAN, TURKISH, RUSSIAN, CHINESE, JAPANESE, KOREAN),
)
NO_ANSWER = (
    r"(i )?(don'?t|do not) know|dk|not sure|unsure|no opinion|no answer|n ?/? ?a|not applicable|does not apply|refused|"
    r"can'?t (say|choose)|(i )?prefer not to (say|answer)|.*\(n/a\)|"
    r"ns ?/ ?n[cr]|no (se|sabe|contesta|responde|aplica)( ?/ ?no \w+)?|nao (sei|sabe|se aplica)|"
    r"(je )?ne sai[st] pas|nsp|sans (avis|opinion)|weiss (ich )?nicht|keine angabe|non so|weet (ik )?niet|tidak tahu|"
    r"bilmiyorum|затрудняюсь ответить|не знаю|不知道|不适用|"
)
"""A pattern, in lower case and without accents."""
