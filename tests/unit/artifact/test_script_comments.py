import pytest

from htmleval.artifact.script.comments import script_comments


@pytest.mark.parametrize(
    "code",
    [
        r"text.replace(/[/*'\"]\/\//g, '') // gone",
        "text.split(/`/) // gone",
        "for (let i = 0;i<count; i++) show('//') // gone",
        "const link = () => (<a>see a<b>// kept</b></a>) // gone",
    ],
)
def test_only_the_real_comment_is_found(code):
    assert [code[start:end] for start, end in script_comments(code, "js")] == ["// gone"]
