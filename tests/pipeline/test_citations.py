from agents.citations import QUOTE_CHARS, cite, excerpt, sentences, tidy_markers
from agents.knowledge.passage import Passage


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


def test_pieces_of_one_section_are_one_source():
    place = {"folder": "rules", "document": "leave.md", "title": "Leave"}
    passages = [
        Passage(**place, section=section, text=text)
        for section, text in [("Days", "Ten."), ("Scope", "All staff."), ("Days", "Unpaid.")]
    ]
    text, citations = cite("Ten, unpaid [1][3]. For all [2][3].", passages)

    assert text == "Ten, unpaid [1]. For all [2][1]."
    assert [(c.section, c.quote) for c in citations] == [("Days", "Ten."), ("Scope", "All staff.")]
