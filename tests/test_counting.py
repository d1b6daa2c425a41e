from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import wvcourse as wv

TOY = [text.split() for text in ["I like deep learning .", "I like NLP .", "I enjoy flying ."]]
some_words = st.lists(st.sampled_from("abcz"), min_size=1, unique=True)


@given(
    st.lists(st.lists(st.sampled_from("abcd"), max_size=7), max_size=5),
    st.integers(1, 8),
    some_words,
    some_words,
)
def test_counts_equal_a_plain_loop(sentences, window, words, contexts):
    expected = Counter(
        (s[i], s[j])
        for s in sentences
        for i in range(len(s))
        for j in range(len(s))
        if 0 < abs(i - j) <= window
    )
    counts = wv.cooccurrence(sentences, window, words=words, contexts=contexts)
    assert counts.matrix.toarray().tolist() == [[expected[w, c] for c in contexts] for w in words]


def test_the_well_known_toy():
    counts = wv.cooccurrence(TOY, window=1)
    assert counts.matrix.shape == (8, 8) and counts["I", "like"] == 2
    assert wv.svd(counts.matrix)[1][:3] == pytest.approx([2.757, 2.678, 1.892], abs=5e-4)


@pytest.mark.parametrize(
    "options", [{"window": 0}, {"words": "like"}, {"words": []}, {"contexts": ["I", "I"]}]
)
def test_bad_settings_are_named(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        wv.cooccurrence(TOY, **options)


def test_both_solvers_give_the_same_signs():
    matrix = sparse.random_array((700, 400), density=0.05, rng=0)
    u, s, vt = wv.svd(matrix.toarray())
    assert np.allclose((u * s) @ vt, matrix.toarray())
    for iterated, direct in zip(wv.svd(matrix, 5), (u[:, :5], s[:5], vt[:5])):
        assert np.allclose(iterated, direct, atol=1e-6)


def test_svd_of_awkward_matrices():
    assert not wv.svd(sparse.csr_array((900, 900)), 2)[1].any()
    for matrix, k in ([[np.nan]], 1), ([1, 2], 1), (np.eye(2), 3), (sparse.eye_array(50_000), None):
        with pytest.raises(ValueError, match="matrix|k must"):
            wv.svd(matrix, k)
