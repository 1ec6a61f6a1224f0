from wire_rail.panels.widgets import wrap


def test_lines_break_between_words():
    assert list(wrap("The ball falls\nthrough here.", 10, len)) == [
        "The ball",
        "falls",
        "through",
        "here.",
    ]


def test_a_word_wider_than_a_line_is_cut_and_nothing_is_lost():
    assert list(wrap("see abcdefghijkl now", 5, len)) == ["see", "abcde", "fghij", "kl", "now"]


def test_a_line_too_narrow_for_one_letter_still_ends():
    assert list(wrap("ab", -3, len)) == ["a", "b"]
