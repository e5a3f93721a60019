from agents.citations import QUOTE_CHARS, excerpt, sentences, tidy_markers


def test_other_spellings_of_a_marker_are_understood():
    assert tidy_markers("a【1】 b [2, 3] c［４］ [2025]") == "a[1] b [2][3] c[4] [2025]"


def test_a_sentence_keeps_the_marker_after_its_full_stop():
    text = "週3日です。[1]報告します [2]。It is 1.5 days. [3] Ask first. Then go [4]."
    assert sentences(text) == [
        "週3日です。[1]",
        "報告します [2]。",
        "It is 1.5 days. [3]",
        "Ask first.",
        "Then go [4].",
    ]


def test_a_quotation_is_the_passage_s_own_words_nearest_the_claim():
    passage = "Desks are shared. " * 20 + "The hotel limit is $150. " + "Lunch is at noon. " * 20
    quote = excerpt(passage, "Hotels are limited to $150 [1].")

    assert quote in passage
    assert "The hotel limit is $150." in quote
    assert len(quote) <= QUOTE_CHARS
