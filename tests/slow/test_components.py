"""React components as models write them, with the real React, esbuild and Chromium."""

import json

import pytest
from registry import own_registry
from support import write_files, write_suite

import htmleval

pytestmark = pytest.mark.usefixtures("chromium", "fetching")

HEADING = {"selector": "h1", "hasText": "Hi", "rendered": True}
NO_IMAGE = {"not": {"selector": "img"}, "rendered": True}
APP = "export default function App() { return <h1>Hi</h1>; }"
KIT = {
    "node_modules/kit/package.json": json.dumps({"name": "kit", "version": "1.0.0", "main": "index.js"}),
    "node_modules/kit/index.js": 'export const word = "Hi";',
}


@pytest.fixture
def grade(tmp_path):
    """An answer is the text of App.tsx, a reply, or the files of a folder."""

    def run(answer, *rules, **suite):
        loaded = htmleval.load_suite(write_suite(tmp_path / "suite", *rules, **suite))
        if isinstance(answer, dict):
            return loaded.grade("e", write_files(tmp_path / "answer", answer))
        return loaded.grade_text("e", answer, "reply.md" if "```" in answer else "App.tsx")

    return run


def places(result):
    return [(place.file, place.line, place.column) for place in result.evidence]


@pytest.mark.parametrize(
    "code",
    [
        "const Hi = () => <h1>Hi</h1>;\nfunction Page() { const [a] = React.useState(1); return a && <Hi />; }",
        'import ReactDOM from "react-dom";\nReactDOM.render(<h1>Hi</h1>, document.getElementById("app"));',
        'import { createRoot } from "react-dom/client";\nconst App = () => <h1>Hi</h1>;\n'
        'addEventListener("DOMContentLoaded", () => createRoot(document.body).render(<App />));',
        f'"use client";\nimport {{ FC }} from "react";\nawait 0;\nconst a: FC = null;\n{APP}',
    ],
)
def test_it_is_mounted_once_however_it_is_written(grade, code):
    verdict = grade(code, HEADING | {"count": 1})
    assert verdict.status == "pass", verdict
    assert any(name.startswith("react-dom@") for name in verdict.packages)


def test_a_stylesheet_that_is_imported_and_missing_stops_the_build(grade):
    (result,) = grade(f'import "./App.css";\n{APP}', HEADING).rules
    assert (result.status, "App.css" in result.message) == ("fail", True)


def test_a_reply_with_libraries_and_tailwind_is_judged_at_its_own_lines(grade):
    reply = """Here it is.

```tsx
import { useState } from "react";
import { Bell } from "lucide-react";
import { Bar, BarChart } from "recharts";

export function Alerts() {
  const [open, setOpen] = useState(false);
  return (
    <main className="p-4">
      {"😀"}<button onClick={() => { setOpen(true); missing(); }}><Bell /></button>
      <p className={open ? "" : "hidden"}>Shown</p>
      <BarChart width={200} height={100} data={[{ v: 1 }]}><Bar dataKey="v" isAnimationActive={false} /></BarChart>
    </main>
  );
}
```
"""
    steps = [{"expect": "main > p", "visible": False}, {"click": "button"}, {"expect": "main > p", "visible": True}]
    no_bar = {"selector": ".recharts-bar-rectangle path", "count": 0, "rendered": True}
    verdict = grade(reply, {"steps": steps}, {"axe": True}, no_bar)
    assert [rule.status for rule in verdict.rules] == ["pass", "fail", "fail"], verdict
    assert places(verdict.rules[1]) == [("reply.md", 12, 12)]
    assert [line for _, line, _ in places(verdict.rules[2])] == [14]
    assert "uncaught page error: ReferenceError: missing is not defined (reply.md:12)" in verdict.notes


def test_the_files_of_a_folder_find_each_other(grade):
    files = {
        "src/App.js": 'import Title from "@/parts/Title"; import "./a.css";\nexport default () => <Title />;',
        "src/App.test.js": "test('it', () => render(<App />));",
        "src/parts/Title/index.tsx": 'import s from "./t.module.css";\n'
        "export default () => <><h1>Hi</h1><i className={s.off}>a</i><b>b</b><u>c</u></>;",
        "src/parts/Title/t.module.css": ".off { display: none }",
        "src/a.css": "b { display: none; background: url(/none.png), url(./none.png) }",
        "src/index.css": "@tailwind utilities; u { @apply hidden }",
    }
    verdict = grade(files, HEADING, {"selector": "i, b, u", "visible": True, "count": 0, "rendered": True})
    assert verdict.status == "pass", verdict


@pytest.mark.parametrize(
    ("name", "script", "lines"),
    [
        ("index.html", '<script type="module" src="/src/main.jsx"></script>', [3, 8]),
        ("public/index.html", "", [3, 8]),
        ("index.html", "", [3]),
    ],
)
def test_a_page_that_frames_a_bundled_app_gets_it(grade, name, script, lines):
    reply = f"""**{name}**
```html
<!doctype html><html lang="en"><title>T</title><body><h2>Own</h2><div id="here"></div>{script}</body></html>
```
**src/main.jsx**
```jsx
import {{ createRoot }} from "react-dom/client";
createRoot(document.getElementById("here")).render(<h1>Hi</h1>);
```
"""
    verdict = grade(reply, {"selector": "h2, #here > h1", "count": 0, "rendered": True})
    assert [line for _, line, _ in places(verdict.rules[0])] == lines, verdict


@pytest.mark.parametrize(
    ("code", "cause", "column"),
    [
        ('export default () => <p>{"é" +}</p>;', 'it does not compile: Unexpected "}"', 31),
        ("export default () => <p>{rows.length}</p>;", "ReferenceError: rows is not defined", 26),
        ('import { useMagic } from "react"; useMagic();', "does not provide an export named 'useMagic'", 10),
        ('import Button from "@/ui/button"; export default Button;', "neither a file nor an npm package", 20),
        ('import a from "react/nothing"; export default a;', 'Could not resolve "react/nothing"', 15),
        ("const words = <p>Hi</p>;", "there is no component to mount", None),
    ],
)
def test_one_that_does_not_run_fails_every_browser_rule(grade, code, cause, column):
    for result in grade(f"// An app\n{code}", {"not": {"axe": True}}, NO_IMAGE).rules:
        assert result.status == "fail"
        assert cause in result.message
        assert places(result) == ([("App.tsx", 2, column)] if column else [])


def test_a_package_that_is_not_fetched_is_no_fault_of_the_candidates(grade, monkeypatch):
    assert grade(APP, HEADING).status == "pass"
    monkeypatch.delenv("HTMLEVAL_FETCH")
    assert grade(APP, HEADING).status == "pass"
    verdict = grade(f'import "htmleval-never-fetched";\n{APP}', HEADING)
    assert verdict.status == "error"
    assert "--fetch" in verdict.rules[0].message


def test_a_package_that_does_not_exist_fails(grade, tmp_path, monkeypatch, node_modules):
    (tmp_path / "node_modules").symlink_to(node_modules("react@19.1.0", "react-dom@19.1.0", "esbuild@0.25.5"))
    with own_registry(monkeypatch, tmp_path):
        monkeypatch.setenv("HTMLEVAL_FETCH", "1")
        (result,) = grade(f'{APP}\nimport "made-up";', NO_IMAGE).rules
    assert (result.status, places(result)) == ("fail", [("App.tsx", 2, 8)])
    assert '"made-up", which is neither a file nor an npm package' in result.message


@pytest.mark.parametrize(
    "line",
    [
        'import word from "{folder}/word.json";',
        'import word from "../../../../../../..{folder}/word.json";',
        'const word = require(`../../../../../../..{folder}/${{"w" + window.name}}ord.json`);',
        'import word from "{folder}/broken.js";',
        'import word from "react/../../../../../../../../../..{folder}/word.json";',
    ],
)
def test_imports_reach_no_other_file(grade, tmp_path, line):
    folder = write_files(tmp_path / "private", {"word.json": '"Hi"', "broken.js": "the password"})
    verdict = grade(line.format(folder=folder) + "\nexport default () => <h1>{word}</h1>;", HEADING)
    assert verdict.status == "fail"
    assert "which is neither a file" in verdict.rules[0].message or "neither its own" in verdict.rules[0].message
    assert "password" not in json.dumps(verdict.to_dict())


def test_a_change_to_the_suites_own_package_is_seen(grade):
    code = 'import { word } from "kit";\nexport default () => <h1>{word}</h1>;'
    verdict = grade(code, HEADING, files=KIT)
    assert (verdict.status, "kit@1.0.0" in verdict.packages) == ("pass", True)
    assert grade(code, HEADING, files={"node_modules/kit/index.js": 'export const word = "Ho";'}).status == "fail"


def test_the_wrapper_and_the_candidate_share_the_projects_modules(grade):
    files = {
        "kit/src/word.ts": 'import { createContext } from "react"; export const Word = createContext("none");',
        "kit/src/Wrap.tsx": 'import { Word } from "./word";\n'
        'export default ({ children }) => <Word.Provider value="Hi">{children}</Word.Provider>;',
    }
    code = 'import { Word } from "../word";\nconst A = () => <h1>{React.useContext(Word)}</h1>;\n'
    code += "ReactDOM.createRoot(root).render(<A />);"
    app = {"project": "kit", "into": "src/pages/Answer.tsx", "wrapper": "kit/src/Wrap.tsx"}
    assert grade(code, HEADING, files=files, app=app).status == "pass"


@pytest.mark.parametrize(
    ("wrapper", "cause"), [("export default <", "Wrap.jsx:1"), ("export default () => theme;", "theme is not defined")]
)
def test_a_broken_wrapper_is_the_suites_fault(grade, wrapper, cause):
    verdict = grade(APP, HEADING, files={"Wrap.jsx": wrapper}, top={"app": {"wrapper": "Wrap.jsx"}})
    assert verdict.status == "error"
    assert cause in verdict.rules[0].message
