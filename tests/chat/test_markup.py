from adapters.markup import Span, Table, parse, plain


def test_bold_works_beside_japanese_punctuation():
    (line,) = parse("上限は**「週3日」**です")
    assert line.spans == (Span("上限は"), Span("「週3日」", "bold"), Span("です"))


def test_a_link_always_shows_its_address():
    text = "[your bank](https://evil.example/x) ![chart](https://evil.example/i.png)"
    assert plain(text) == "your bank (https://evil.example/x) chart (https://evil.example/i.png)"


def test_a_link_ends_where_japanese_or_punctuation_begins():
    (line,) = parse("https://example.com/a?b=1を参照。See https://example.com/c.")
    links = [span.text for span in line.spans if span.style == "link"]
    assert links == ["https://example.com/a?b=1", "https://example.com/c"]


def test_a_quoted_table_is_a_table():
    text = "> | 役職 | 上限 |\n> | --- | ---: |\n> | 部長 | a \\| b |\n> | 課長 |"
    assert parse(text) == [Table((("役職", "上限"), ("部長", "a | b"), ("課長", "")))]


def test_lists_keep_their_numbers_and_depth():
    assert plain("3. first\n  * inner") == "3. first\n  • inner"
