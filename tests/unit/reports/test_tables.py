from htmleval.reports.tables import table


def test_columns_line_up_in_a_terminal():
    shown = table(["model", "n"], [["模型", "100"], ["[b]a\n", "2"]])
    assert shown.splitlines()[:3] == ["model      n", "------   ---", "模型     100"]
    assert len(shown.splitlines()) == 4  # a cell cannot break its line
