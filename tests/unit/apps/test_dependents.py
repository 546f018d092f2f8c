"""What the browser opens when an agent has changed part of a workspace."""

from dataclasses import replace

import pytest

from htmleval.artifact import Shape, from_path
from htmleval.rules import Context
from htmleval.rules.browsing import pages

SITE = {
    "index.html": "<link rel=stylesheet href=css/site.css><a href=about.html>About</a><script src=app.js></script>",
    "about.html": "<link rel=stylesheet href='/css/site.css?v=2'><h1>About</h1>",
    "css/site.css": "@import url(./theme.css);",
    "css/theme.css": "a { color: red }",
    "app.js": "import './lib'; fetch('data.json')",
    "lib/index.js": "",
    "data.json": "[]",
    "unused.js": "",
}
WITHOUT_APP = {name: text for name, text in SITE.items() if name != "app.js"}
REACT = {
    "src/App.jsx": "import Counter from './Counter'; export default () => <Counter label='Clicked' />",
    "src/Counter.jsx": "export default ({label}) => <button>{label}</button>",
    "src/Counter.test.jsx": "import Counter from './Counter'; render(<Counter />)",
    "src/New.jsx": "export default () => <p>New</p>",
}
VITE = REACT | {
    "index.html": "<div id=root></div><script type=module src=/src/main.jsx></script>",
    "src/main.jsx": "import App from './App.jsx'; createRoot(root).render(<App />)",
}


@pytest.mark.parametrize(
    ("files", "changed", "opened"),
    [
        (SITE, ["app.js"], ["index.html"]),
        (SITE, ["lib/index.js"], ["index.html"]),
        (SITE, ["data.json", "about.html"], ["about.html", "index.html"]),
        (SITE, ["css/theme.css"], ["about.html", "index.html"]),
        (SITE, ["about.html"], ["about.html"]),
        (SITE, ["unused.js"], []),
        (WITHOUT_APP, ["app.js"], ["index.html"]),
        (WITHOUT_APP, ["app.js", "about.html"], ["about.html", "index.html"]),
        (REACT, ["src/Counter.jsx"], ["src/App.jsx"]),
        (REACT, ["src/New.jsx"], ["src/New.jsx"]),
        (VITE, ["src/Counter.jsx"], ["index.html"]),
    ],
)
def test_a_change_is_met_through_what_loads_it(tmp_path, files, changed, opened):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    work = replace(from_path(tmp_path, Shape()).changes(changed), changed=frozenset(changed))
    context = Context(candidate=work)
    assert sorted(pages(work, context)) == opened
    assert any("no page was changed" in note for note in context.notes) == (not opened)
