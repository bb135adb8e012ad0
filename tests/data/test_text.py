from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from topic_kernels import storage
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import (
    LANGUAGES,
    Tokenizer,
    count_corpus,
    frequent_columns,
    language_stop_words,
)
from topic_kernels.data.words import count_terms
from topic_kernels.errors import InputError
from topic_kernels.utils.digests import digests


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("The CATS, and (dogs)!", "cats dogs"),
        ("I don't know; they WON’T say, we'd've asked", "know say asked"),
        ("the cat's 'toy' o'clock don&#39;t", "cat toy o'clock"),
        ("good<br /><br>film <em>indeed</em> <IBM>", "good film ibm"),
        ("l'homme qu'elle dell'anno", "homme elle anno"),
        ("3.14 1,000 2nd mp3 ٣٤٥", "mp3"),
        (
            "[guide](https://example.org/a_b?c=d) www.example.org/page &amp;gt;quoted",
            "guide quoted",
        ),
        ("ﬁsh ＦＩＳＨ cafe\u0301 café hy\u00adphen", "fish fish café café hyphen"),
        ("snake_case well-known ❤️ İzmir", "snake case known izmir"),
        ("हिन्दी भाषा। كَتَبَ", "हिन्दी भाषा كَتَبَ"),
        ("한국어 문장", "한국어 문장"),
        ("iPhone手机很好。猫", "iphone 手机 机很 很好 猫"),
        ("コーヒー น้ำดื่ม๑๒", "コー ーヒ ヒー น้ํา าดื่ ดื่ม"),
    ],
)
def test_tokens(text, tokens):
    assert Tokenizer().tokens(text) == tokens.split()


@pytest.mark.parametrize(
    ("options", "text", "tokens"),
    [
        ({"stop_words": "none"}, "I don't mind the rain", "don't mind the rain"),
        ({"stop_words": None, "min_length": 1}, "a cat", "a cat"),
        ({"stop_words": "German"}, "der Hund und die Katze", "hund katze"),
        ({"stop_words": "fr"}, "le chat et l'oiseau", "chat oiseau"),
        ({"stop_words": ["Cat"]}, "the cat", "the"),
        ({"lowercase": False}, "The Cat cat", "Cat cat"),
        ({"character_ngrams": False}, "東京都 cats", "東京都 cats"),
        ({"character_ngrams": True}, "東京都 cats", "東京 京都 _cat cats ats_"),
    ],
)
def test_options(options, text, tokens):
    assert Tokenizer(**options).tokens(text) == tokens.split()


def test_every_named_language_has_stop_words():
    assert all(language_stop_words(name) for name in LANGUAGES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_stored_tokenizer_outlives_its_stop_word_file(tmp_path, encoding):
    file = tmp_path / "stop.txt"
    file.write_text("café, tea  # not milk\r\nJuice\r\n", encoding=encoding)
    storage.save(tmp_path / "t.npz", "model", Tokenizer(str(file)))
    file.unlink()
    assert storage.load(tmp_path / "t.npz", "model").tokens("café tea juice milk") == ["milk"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stop_words": "englsh"}, "Did you mean 'english'"),
        ({"stop_words": "missing.txt"}, "missing.txt: no such file"),
        ({"min_length": 0}, "min_length"),
        ({"character_ngrams": "yes"}, "character_ngrams"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Tokenizer(**options)


@given(st.lists(st.text(), max_size=5))
@pytest.mark.slow
def test_counts_are_the_tokens_of_each_text(texts):
    tokenizer = Tokenizer("none")
    ids = list(map(str, range(len(texts))))
    counted = count_corpus(Corpus(ids, np.array(ids), texts=texts), tokenizer)
    counts, vocabulary = counted.values, counted.vocabulary
    assert counts.dtype == np.int32
    assert vocabulary == sorted(vocabulary)
    for text, row in zip(texts, counts.toarray(), strict=True):
        assert Counter(dict(zip(vocabulary, row, strict=True))) == Counter(tokenizer.tokens(text))


def test_bigrams():
    assert sorted(count_terms(["red hot sun"], Tokenizer(), 2).terms) == [
        *("hot", "hot sun", "red", "red hot", "sun")
    ]


def test_a_fixed_vocabulary_keeps_its_order_and_ignores_new_words():
    def count(texts, terms=("sun", "red sun", "hot")):
        return count_terms(texts, Tokenizer(), 2).of(digests(terms))

    assert count(["red sun sun", "", "moon"]).toarray().tolist() == [[2, 1, 0], [0] * 3, [0] * 3]
    assert count(["hot"]).toarray().tolist() == [[0, 0, 1]]
    assert count(["hot"], []).shape == (1, 0)


def test_counting_a_corpus_keeps_empty_rows_in_place():
    corpus = Corpus(["a", "b", "c"], np.array(["x", "y", "z"]), texts=["sun", "the", "moon"])
    counted = count_corpus(corpus, Tokenizer())
    assert counted.vocabulary == ["moon", "sun"]
    assert counted.values.toarray().tolist() == [[0, 1], [0, 0], [1, 0]]
    features = Corpus(["a"], np.array(["x"]), np.ones((1, 2)))
    assert count_corpus(features, Tokenizer()) is features


def test_pruning():
    counts = sparse.csr_array([[9, 1, 1, 1, 1], [0, 1, 1, 1, 1], [0, 0, 1, 1, 0], [0, 0, 0, 1, 0]])
    limits = {"min_documents": 2, "max_share": 0.75}
    assert frequent_columns(counts, **limits).tolist() == [1, 2, 4]
    assert frequent_columns(counts, **limits, max_words=2).tolist() == [1, 2]


TURKISH = ["ırmak Irmak IRMAK", "Edirne Edirne'de Edirne’nin", "artık NASIL nasıl"]


@pytest.mark.parametrize("name", ["turkish", "TR"])
def test_turkish_casing_and_suffixes(name):
    assert list(map(Tokenizer(name).tokens, TURKISH)) == [["ırmak"] * 3, ["edirne"] * 3, []]


def test_a_turkish_tokenizer_of_format_1_is_unchanged():
    tokenizer = storage.load(Path(__file__).parent / "turkish-format1.npz", "model")
    assert list(map(tokenizer.tokens, TURKISH)) == [
        ["ırmak", "irmak", "irmak"],
        ["edirne", "edirne'de", "edirne'nin"],
        ["artık", "nasil"],
    ]


def test_a_stored_tokenizer_ignores_changes_to_the_published_list(tmp_path, monkeypatch):
    storage.save(tmp_path / "t.npz", "model", Tokenizer("turkish", min_length=3))
    monkeypatch.setattr("stopwordsiso.stopwords", lambda code: {"ırmak"})
    assert storage.load(tmp_path / "t.npz", "model").tokens("IRMAK artık") == ["ırmak"]


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("turkish", "şimdi kanımca değil"),
        ("lithuanian", "aš tačiau dėl jūsų už į manęs"),
        ("hungarian", "először őket"),
        ("norwegian", "først gjøre vært"),
        ("romanian", "și şi niște"),
    ],
)
def test_garbled_stop_words_are_mended(language, words):
    assert Tokenizer(language, min_length=1).tokens(words) == []


KOREAN = "배송이 빠르고 포장이 꼼꼼해서 만족합니다 그리고 가격도 저렴해요 색상이 달라요"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (KOREAN, "korean"),
        (f"{KOREAN} the best", "korean"),
        ("배송이 빠르고 포장이 꼼꼼해서 만족합니다", "none"),
        ("மழை பெய்ததால் பள்ளிகளுக்கு விடுமுறை அறிவிக்கப்பட்டது", "none"),  # Tamil has no list
        ("წვიმის გამო სკოლები დღეს დაიხურა", "none"),  # nor has Georgian
        ("Mae'r ysgol wedi cau heddiw oherwydd glaw trwm iawn yn y bore ar draws Gymru", "none"),
        ("Shares fall sharply, banks cut jobs, oil prices climb after storm", "english"),
        ("Der Zug hatte heute wieder eine Stunde Verspätung", "german"),
    ],
)
def test_english_stop_words_are_chosen_only_for_english(text, language):
    corpus = Corpus(["a"], np.array([""]), texts=[text])
    assert count_corpus(corpus, Tokenizer("auto")).tokenizer.language == language
