"""The names that people give to columns. Within a role, an earlier group is the surer sign."""

import re
import unicodedata
from collections.abc import Sequence


def _group(names: str) -> frozenset[str]:
    return frozenset(names.split())


TITLES = _group("title headline subject heading titel titre titulo titolo betreff")
BODIES = (
    _group("text texts fulltext body selftext texte texto testo tekst текст 文本 本文"),
    _group(
        "content contents document doc article abstract review message post tweet sentence "
        "comment story narrative transcript utterance inhalt contenu contenido kommentar 内容"
    ),
    _group("description summary comments question answer response feedback sms beschreibung"),
)
LABELS = (
    _group("label labels class classlabel target y gold klasse classe clase метка класс 标签"),
    _group(
        "category categories classname labelname labeltext targetname topic sentiment genre "
        "intent polarity kategorie categorie categoria etiqueta etiquette thema категория 类别"
    ),
    _group("subreddit newsgroup community section theme type group tag rating stars emotion"),
)
IDS = (
    _group("id ids docid documentid identifier uid uuid guid"),
    _group(
        "postid articleid textid rowid key filename file path index idx no nr row "
        "unnamed0 indexlevel0"
    ),
)
TEXTS = TITLES.union(*BODIES)
KNOWN = TEXTS.union(*LABELS, *IDS)


def plain(name: object) -> str:
    """A name without case, accents, spaces or punctuation: " Doc_ID" is "docid"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", str(name)).casefold()))


def last_word(name: str) -> str:
    """What a compound name is a kind of: "text" for "review_text" and "reviewText"."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return plain(words[-1]) if words else ""


def rank(name: str, groups: Sequence[frozenset[str]]) -> int | None:
    """The number of the group that has this name."""
    return next((number for number, group in enumerate(groups) if plain(name) in group), None)
