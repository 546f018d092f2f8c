"""Putting questions to the suite's own TypeScript compiler.

A question is one line of TSX of our making. The compiler never sees the candidate's code, so nothing in that can
run, silence an error or add to a package's types. Only its command line is used, which versions 5 to 7 share.
"""

import json
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from htmleval.errors import CheckError
from htmleval.kits.node import installed, package_json, required, run_node

UNKNOWN = "_"  # a value of type `any`
PROPS_OF = {"vue": "VueProps", "svelte": "SvelteProps"}  # the types that give a component's props
_DECLARATIONS = (
    f"declare const {UNKNOWN}: any;",
    "type VueProps<C> = C extends new (...args: any) => { $props: infer P } ? P"
    " : C extends (props: infer P, ...rest: any) => any ? P : any;",
    "type SvelteProps<C> = C extends (internals: any, props: infer P) => any ? P"
    " : C extends new (...args: any) => { $$prop_def: infer P } ? P : any;",
)
_OPTIONS = {
    "noEmit": True,
    "skipLibCheck": True,
    "strict": True,
    "jsx": "preserve",
    "module": "esnext",
    "target": "esnext",
    "moduleResolution": "bundler",
    "esModuleInterop": True,
    "types": [],
}
_JSX_RUNTIMES = ("react", "preact", "solid-js", "vue")
_DEPENDENCIES = ("dependencies", "peerDependencies")
_DIAGNOSTIC = (
    r"(?m)^(?:(?P<file>[^(\n]*)\((?P<line>\d+),(?P<column>\d+)\): )?error TS(?P<code>\d+): (?P<text>.*(?:\n .*)*)"
)


class Question(NamedTuple):
    """Whether the module has an `export`, or else whether `code`, which calls the module `M`, is sound."""

    module: str
    code: str
    export: str | None = None


class Diagnostic(NamedTuple):
    column: int  # from 0, in the question's code. It is negative where the module itself is at fault.
    code: int
    text: str


class Compiler:
    """It remembers each answer, so that a batch compiles only what is new to it."""

    def __init__(self, packages: tuple[str, ...], base: Path) -> None:
        self.packages, self.base = packages, base
        self._answers: dict[Question, list[Diagnostic]] = {}
        self._is_proved = False

    def answers(self, questions: Iterable[Question]) -> dict[Question, list[Diagnostic]]:
        asked = list(dict.fromkeys(questions))
        if (new := [question for question in asked if question not in self._answers]) or not self._is_proved:
            self._answers |= self._compile(new)
        return {question: self._answers[question] for question in asked}

    def _compile(self, questions: list[Question]) -> dict[Question, list[Diagnostic]]:
        packages, compiler = [required(name, self.base) for name in self.packages], required("typescript", self.base)
        modules = list(dict.fromkeys(question.module for question in questions))
        header = [f"import * as M{n} from {json.dumps(module)};" for n, module in enumerate(modules)]
        leads = [f"{{ const M = M{modules.index(question.module)}; " for question in questions]
        body = [
            f"import {{ {question.export} as E{n} }} from {json.dumps(question.module)};"
            if question.export
            else f"{leads[n]}{question.code}; }}"
            for n, question in enumerate(questions)
        ]
        # The last line must be refused. A compiler that lets it pass has checked nothing.
        lines = [*header, *body, *_DECLARATIONS, 'export const control: number = "";']
        with tempfile.TemporaryDirectory(prefix="htmleval-") as temporary:
            folder = self._project(Path(temporary), packages, "\n".join(lines))
            done = run_node("TypeScript", [str(compiler / "bin" / "tsc"), "-p", ".", "--pretty", "false"], folder)
        by_line: dict[int, list[Diagnostic]] = {}
        for found in re.finditer(_DIAGNOSTIC, done.stdout.decode(errors="replace")):
            if found["file"] == "questions.tsx":
                diagnostic = Diagnostic(int(found["column"]) - 1, int(found["code"]), found["text"])
                by_line.setdefault(int(found["line"]) - 1, []).append(diagnostic)
        if len(lines) - 1 not in by_line:
            raise CheckError(f"TypeScript checked nothing: {done.tail(400)}. Install version 5 or later.")
        self._is_proved = True
        answers = {}
        for index, (question, lead) in enumerate(zip(questions, leads, strict=True), len(header)):
            of_module = [found._replace(column=-1) for found in by_line.get(modules.index(question.module), ())]
            shift = 0 if question.export else len(lead)
            own = [found._replace(column=found.column - shift) for found in by_line.get(index, ())]
            answers[question] = of_module or own
        return answers

    def _project(self, folder: Path, packages: list[Path], code: str) -> Path:
        """A project that finds packages as the suite does: it lies below a link to each `node_modules`."""
        base = self.base.resolve()
        for modules in (near / "node_modules" for near in reversed([base, *base.parents])):
            if modules.is_dir():
                folder /= "in"
                folder.mkdir()
                (folder / "node_modules").symlink_to(modules)
        options = _OPTIONS | self._jsx_options(packages)
        (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": options, "files": ["questions.tsx"]}))
        (folder / "questions.tsx").write_text(code, "utf-8")
        return folder

    def _jsx_options(self, packages: list[Path]) -> dict[str, object]:
        manifests = map(package_json, packages)
        needs = {name for found in manifests for key in _DEPENDENCIES for name in found.get(key) or ()}
        runtime = next((name for name in _JSX_RUNTIMES if name in needs), None)
        if runtime:  # without its types, a component would take any prop
            required("@types/react" if runtime == "react" else runtime, self.base)
        runtime = runtime or ("react" if installed("@types/react", self.base) else None)
        return {"jsx": "react-jsx", "jsxImportSource": runtime} if runtime else {}
