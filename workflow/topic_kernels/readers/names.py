"""The names that people give to columns. Within a role, an earlier group is the surer sign."""

import re
import unicodedata
from collections.abc import Sequence


def _group(names: str) -> frozenset[str]:
    return frozenset(names.split())


# TI and AB are the title and the abstract in the exports of literature databases.
TITLES = _group("title headline subject heading ti titel titre titulo titolo betreff")
BODIES = (
    _group("text texts fulltext body selftext texte texto testo tekst текст 文本 本文"),
    _group(
        "content contents document doc article abstract ab review message post tweet sentence "
        "story narrative transcript utterance inhalt contenu contenido 内容"
    ),
    # These often stand beside the main text, so they never win over another column of sentences.
    _group(
        "description summary comment comments question answer response feedback sms "
        "beschreibung kommentar"
    ),
)
LABELS = (
    _group("label labels class classlabel target y gold klasse classe clase метка класс 标签"),
    _group(
        "category categories classname labelname labeltext targetname topic sentiment genre "
        "intent polarity kategorie categorie categoria etiqueta etiquette thema категория 类别"
    ),
    # These often describe something else, so they never win over another column of short words.
    _group("subreddit newsgroup community section theme type group tag tags rating stars emotion"),
)
IDS = (
    _group("id ids idstr docid documentid identifier uid uuid guid"),
    _group(
        "postid articleid textid rowid responseid respondentid key filename file path index idx "
        "no nr row unnamed0 indexlevel0"
    ),
)
# The last words of columns that say when, or in which partition, and so hold no classes.
BOOKKEEPING = _group(
    "split partition fold subset set dataset train test valid date datetime time timestamp "
    "created year month day weekday datum fecha id uid uuid guid"
)
TEXTS = TITLES.union(*BODIES)
UNDER_TITLES = BODIES[0] | BODIES[1] | {"description"}
KNOWN = TEXTS.union(*LABELS, *IDS)
_PARTITION = re.compile(
    r"(.*[-_ ])?(train(ing)?|test(ing)?|val(id(ation)?)?|dev|eval|hold-?out|fold)[-_ ]?(set|\d+)?",
    re.IGNORECASE,
)


def plain(name: object) -> str:
    """A name without case, accents, spaces or punctuation: " Doc_ID" is "docid"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", str(name)).casefold()))


def words(name: str) -> list[str]:
    """The plain parts of "review_text" or "reviewText". The last says what it is a kind of."""
    parts = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return [plain(part) for part in parts] or [""]


def rank(name: str, groups: Sequence[frozenset[str]]) -> int | None:
    """The number of the group that has this name."""
    return next((number for number, group in enumerate(groups) if plain(name) in group), None)


def are_partitions(values: Sequence[str]) -> bool:
    """Whether values are like "train" and "test". One "train" among other classes is not."""
    parts = [value for value in values if _PARTITION.fullmatch(value)]
    trains = any("train" in part.lower() for part in parts)
    return bool(parts) and (len(parts) == len(values) or (trains and len(parts) > len(values) / 2))


def marks_test(value: str) -> bool:
    return bool(re.fullmatch(r"(?i)(.*[-_ ])?(test(ing)?|hold-?out)[-_ ]?(set|\d+)?", value))
