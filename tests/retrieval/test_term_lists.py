from hypothesis import given
from hypothesis import strategies as st

from memory.retrieval.passages import packed
from memory.retrieval.rows import TermLists

TERMS = st.lists(st.sampled_from(["a", "ab", "b", "é", "猫"]), unique=True)


@given(st.lists(TERMS), TERMS)
def test_searching_the_joined_text_equals_searching_each_passage(passages, forms):
    lists = TermLists("|".join(map(packed, passages)) if passages else None)

    assert lists.holding(forms).tolist() == [bool(set(terms) & set(forms)) for terms in passages]
    assert lists.lengths.tolist() == [len(terms) + 1 for terms in passages]
    assert lists.each() == [packed(terms).encode() for terms in passages]
