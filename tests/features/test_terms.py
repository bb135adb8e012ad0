"""The word and character views, against scikit-learn's."""

from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from topic_kernels import Corpus, InputError, storage
from topic_kernels.data.words import CHARACTER_RUNS, WORDS_AND_MARKS, count_terms, terms_of
from topic_kernels.features.terms import TermCounter, TermTfidf
from topic_kernels.utils.digests import digests

TEXTS = ["The cat sat, and the cat won 20 times!", "", "Die Straßenbahn fährt the cats", "cat a"]
NEW = ["THE cat cat fährt 20", "zzzz", ""]


def corpus(texts):
    return Corpus(list(map(str, range(len(texts)))), np.full(len(texts), ""), texts=texts)


@pytest.mark.parametrize(
    ("counter", "options"),
    [
        (TermCounter(WORDS_AND_MARKS), {"token_pattern": r"\w+|[^\w\s]"}),
        (TermCounter(WORDS_AND_MARKS, 3), {"token_pattern": r"\w+|[^\w\s]", "ngram_range": (1, 3)}),
        (
            TermCounter(CHARACTER_RUNS, min_documents=2),
            {"analyzer": "char_wb", "ngram_range": (3, 5), "min_df": 2},
        ),
    ],
)
def test_rows_are_those_of_scikit_learn(counter, options, tmp_path):
    peer = TfidfVectorizer(sublinear_tf=True, **options).fit(TEXTS)
    storage.save(tmp_path / "view", "model", TermTfidf(counter).fit(corpus(TEXTS)))
    view = storage.load(tmp_path / "view", "model")
    theirs = digests(peer.get_feature_names_out())
    assert view.counter.digests_.tolist() == sorted(theirs)
    np.testing.assert_allclose(
        view.transform(corpus(TEXTS + NEW)).toarray(),
        peer.transform(TEXTS + NEW).toarray()[:, np.argsort(theirs)],
    )


def test_words_in_other_scripts():
    assert terms_of("東京", WORDS_AND_MARKS) == ["東", "京", "東京"]
    assert terms_of("हिन्दी", WORDS_AND_MARKS) == ["हिन्दी"]


def test_the_commonest_terms_are_kept():
    counter = TermCounter(WORDS_AND_MARKS, max_terms=2).fit(corpus(TEXTS))
    assert set(counter.digests_) == set(digests(["the", "cat"]))


@pytest.mark.parametrize("splitter", [WORDS_AND_MARKS, CHARACTER_RUNS])
@pytest.mark.parametrize("seen", [[2, 3], [3, 0], [4, 1, 2]])
def test_a_fit_to_some_rows_learns_nothing_from_the_others(splitter, seen):
    whole = corpus(TEXTS + NEW)
    alone, among = (TermTfidf(TermCounter(splitter, max_terms=4)) for _ in "ab")
    np.testing.assert_array_equal(
        among.fit(whole, np.array(seen)).transform(whole).toarray(),
        alone.fit(whole.take(seen)).transform(whole).toarray(),
    )


def test_empty_texts_alone_are_refused():
    with pytest.raises(InputError, match="texts are empty"):
        TermTfidf(TermCounter(WORDS_AND_MARKS)).fit(corpus(["", " "]))


def test_pairs_are_scikit_learn_s_with_a_mark_before_each_text():
    peer = TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+|[^\w\s]", ngram_range=(2, 2))
    marked = [f"§ {text}" for text in TEXTS + NEW + ["sat the cat sat the cat"]]
    theirs = peer.fit(marked[: len(TEXTS)]).transform(marked)
    view = TermTfidf(TermCounter(WORDS_AND_MARKS, pairs=True)).fit(corpus(TEXTS))
    ours = view.transform(corpus([text[2:] for text in marked]))
    assert ours.shape == theirs.shape
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray())


def test_a_budget_of_entries_thins_the_terms_and_never_drops_them_all_at_once():
    texts = corpus(TEXTS * 3)
    whole = TermCounter(CHARACTER_RUNS).fit(texts)
    entries = whole.transform(texts).nnz
    for budget in entries, entries - 1, entries // 2:
        counter = TermCounter(CHARACTER_RUNS, max_entries=budget).fit(texts)
        assert budget - len(texts) < counter.transform(texts).nnz <= budget
        assert set(counter.digests_) <= set(whole.digests_)


# Marks at the start, a final sigma, letters that become several words or none, a lone surrogate.
AWKWARD = "\u0301a ΟΔΟΣ Σ ﷺ ¨x \u00ad a\x00b \ud800 🐈‍⬛ 東京都 e\u0301 it’s aaaaaa &#39;"


@pytest.mark.parametrize("splitter", [WORDS_AND_MARKS, CHARACTER_RUNS])
def test_a_piece_has_the_same_terms_alone_as_among_others(splitter):
    alone = [term for piece in AWKWARD.split() for term in terms_of(piece, splitter)]
    assert terms_of(AWKWARD, splitter) == alone
    assert count_terms([], splitter).terms == count_terms(["", "\u00ad"], splitter).terms == []


def test_runs_of_awkward_characters_are_scikit_learn_s():
    words = [word for word in CHARACTER_RUNS.repaired(AWKWARD).split() if len(word) > 2]
    peer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5)).build_analyzer()
    assert Counter(terms_of(" ".join(words), CHARACTER_RUNS)) == Counter(peer(" ".join(words)))
