import pytest
from hypothesis import given
from hypothesis import strategies as st

from htmleval.artifact.phrases import has_phrase

FOUND = [
    ("connected", "Not connected"),
    ("connected", "Disconnected, then connected"),
    ("3 item", "3 items"),
    ("Count: 1", "Count: 1."),
    ("Count: 1", "Count: 1, and rising"),
    ("$5", "$5.00"),
    ("102", "INV-102"),
    ("5", "pages 3-5"),
    ("5", "Step no.5"),
    ("-5", "is -5"),
    ("image", "l'image"),
    ("接続", "未接続です"),
    ("3", "共3个"),
    ("Python", "使用Python编程"),
    ("About", "<a href=/>Home</a><a href=/a>About</a>"),
    ("How can I", "<b>AI</b>How can I help?"),
    ("online", "<span>server</span><span>online</span>"),
    ("2", "<a href=/1>1</a><a href=/2>2</a>"),
    ("Count: 1", "<span>Count: 1</span><span>2 left</span>"),
    ("$9", "$5-$9"),
    ("9:30", "9:30:00"),
    ("5 left", "<span>Seats</span><span>5 left</span>"),
]
NOT_FOUND = [
    ("connected", "Disconnected"),
    ("connected", "Dis<b>connected</b>"),
    ("valid", "Invalid"),
    ("connecté", "Déconnecté"),
    ("верно", "неверно"),
    ("Script", "JavaScript"),
    ("Count: 1", "Count: 10"),
    ("Count: 1", "Count: 1<span>0</span>"),
    ("Count: 1", "Count: 1.5"),
    ("$1", "$1,000"),
    ("1", "1.000"),
    ("3 item", "13 items"),
    ("5 kg", "2.5 kg"),
    ("5", "is -5"),
    ("3", "共13个"),
    ("1", "<i>1</i><i>0</i>"),
    ("$5.00", "-$5.00"),
    ("299", "1’299"),
    ("00:00", "00:00:05"),
    ("25:00", "1:25:00"),
]
CASES = [(*pair, True) for pair in FOUND] + [(*pair, False) for pair in NOT_FOUND]


@pytest.mark.parametrize(("phrase", "shown", "is_found"), CASES)
def test_in_a_page(graded, phrase, shown, is_found):
    page = f"<label>{shown}<input></label>"
    for rule in ({"text": phrase}, {"selector": "label", "hasText": phrase}):
        assert graded(rule, page).passed == is_found
    if "<" not in shown:
        for key in ("hasName", "hasLabel"):
            assert graded({"role": "textbox", key: phrase}, page).passed == is_found


def test_in_a_step(chromium, graded):
    page = "".join(f"<p id=p{number}>{shown}</p>" for number, (_, shown, _) in enumerate(CASES))
    steps = [{"expect": f"#p{number}", "hasText": phrase} for number, (phrase, _) in enumerate(FOUND)]
    assert graded({"steps": steps}, page).passed
    for number in (len(FOUND), len(FOUND) + 6):
        step = {"expect": f"#p{number}", "hasText": CASES[number][0], "timeout": 0.1}
        assert graded({"steps": [step]}, page).status == "fail"


def test_in_prose_and_in_a_component(graded):
    assert graded({"text": "connected"}, "It is **disconnected**.", "a.md").status == "fail"
    assert graded({"text": "connected"}, 'export default () => <p>{"Disconnected"}</p>', "a.jsx").status == "fail"


def test_a_failure_says_that_the_words_are_only_a_part(graded):
    (rule,) = graded({"text": "Count: 1"}, "<p>Count: 10").rules
    assert "part of a longer word or number" in rule.evidence[0].note


@given(st.integers(-2000, 2000), st.integers(-2000, 2000), st.sampled_from(["{}", "{:,}", "Total: {}", "{} items"]))
def test_a_number_is_found_only_in_itself(wanted, shown, form):
    for other in (shown, wanted, -wanted, wanted * 10, wanted + 1000):
        assert has_phrase(form.format(other), form.format(wanted)) == (other == wanted)
