from docs.make_rules import PAGE, rules_page


def test_the_list_of_rules_is_current():
    assert PAGE.read_text(encoding="utf-8") == rules_page(), "Run make docs."
