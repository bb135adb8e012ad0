"""The word and character views, against scikit-learn's."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from topic_kernels import InputError, storage
from topic_kernels.features.tfidf import CharacterTfidf, WordTfidf

TEXTS = ["The cat sat, and the cat won 20 times!", "", "Die Straßenbahn fährt the cats", "cat a"]
NEW = ["THE cat cat fährt 20", "zzzz", ""]


@pytest.mark.parametrize(
    ("view", "options"),
    [
        (WordTfidf(), {"token_pattern": r"\w+|[^\w\s]"}),
        (CharacterTfidf(), {"analyzer": "char_wb", "ngram_range": (3, 5), "min_df": 2}),
    ],
)
def test_rows_are_those_of_scikit_learn(view, options, tmp_path):
    peer = TfidfVectorizer(sublinear_tf=True, **options).fit(TEXTS)
    fitted = view.fit_transform(TEXTS)
    storage.save(tmp_path / "view", "model", view)
    view = storage.load(tmp_path / "view", "model")
    assert sorted(view.vocabulary) == sorted(peer.vocabulary_)
    order = [peer.vocabulary_[term] for term in view.vocabulary]
    np.testing.assert_allclose(fitted.toarray(), peer.transform(TEXTS).toarray()[:, order])
    np.testing.assert_allclose(
        view.transform(NEW).toarray(), peer.transform(NEW).toarray()[:, order]
    )


def test_words_in_other_scripts():
    assert WordTfidf().fit(["東京 हिन्दी"]).vocabulary == ["東", "京", "東京", "हिन्दी"]


def test_the_commonest_terms_are_kept_and_a_refit_forgets_the_old_ones():
    view = WordTfidf(max_terms=2).fit(TEXTS)
    assert view.transform(["cat"]).nnz == 1
    assert view.vocabulary == ["the", "cat"]
    assert view.fit(["dog"]).transform(["cat"]).nnz == 0


@pytest.mark.parametrize("kind", [WordTfidf, CharacterTfidf])
@pytest.mark.parametrize("seen", [[2, 3], [3, 0], [4, 1, 2]])
def test_a_fit_to_some_of_a_tally_learns_nothing_from_the_other_texts(kind, seen):
    texts = TEXTS + NEW
    alone, among = kind(1, max_terms=4).fit([texts[row] for row in seen]), kind(1, max_terms=4)
    rows = among.fit_tally(among.tally(texts), np.array(seen))
    assert among.vocabulary == alone.vocabulary
    np.testing.assert_array_equal(rows.toarray(), alone.transform(texts).toarray())


def test_empty_texts_alone_are_refused():
    with pytest.raises(InputError, match="texts are empty"):
        WordTfidf().fit(["", " "])
