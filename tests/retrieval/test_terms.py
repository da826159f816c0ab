import pytest

from memory.retrieval.terms import LONGEST_TERM, terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Where does Priya work?", "priya's working"),
        ("CAFÉ crème", "cafe creme"),
        ("the children ate", "child eats"),
        ("doesn\u2019t swim", "swimming"),
        ("cash\u00adews", "cashew"),
    ],
)
def test_forms_of_a_word_give_one_term(one: str, other: str) -> None:
    assert terms(one) == terms(other) != []


@pytest.mark.parametrize(
    ("word", "sentence"),
    [
        ("花生", "小明对花生过敏"),
        ("猫", "她养了一只猫"),
        ("コーヒー", "毎朝コーヒーを飲む"),
        ("wifi", "密码wifi很长"),
    ],
)
def test_a_word_is_found_in_a_script_without_spaces(word: str, sentence: str) -> None:
    assert set() < set(terms(word)) <= set(terms(sentence))


def test_punctuation_and_stop_words_give_nothing() -> None:
    assert terms("What is it? %_' --") == []


def test_a_very_long_run_is_cut() -> None:
    assert terms("7" * 4000) == ["7" * LONGEST_TERM]
