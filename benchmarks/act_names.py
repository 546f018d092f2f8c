"""How many of the W3C's ACT examples for accessible names get their outcome from a `named` rule.

python benchmarks/act_names.py CHECKOUT [--rendered]

CHECKOUT is a copy of github.com/act-rules/act-rules.github.io.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import htmleval

FIELDS = "checkbox combobox listbox menuitemcheckbox menuitemradio radio searchbox slider spinbutton switch textbox"
# What each ACT rule applies to, by its id.
TARGETS = {
    "97a4e1": {"role": "button"},
    "e086e5": {"role": FIELDS.split()},
    "ffd0e9": {"role": "heading"},
    "c487ae": {"role": ["link", "doc-backlink", "doc-biblioref", "doc-glossref", "doc-noteref"]},
    "m6b1q3": {"role": "menuitem"},
    "23a2a8": "img, [role=img]:not(svg)",
    "59796f": "input[type=image]",
    "7d6734": ":is(svg, svg *):is([role=img], [role=graphics-document], [role=graphics-symbol])",
    "cae760": 'iframe:not([tabindex^="-"])',
    "8fc3b6": 'object:not([role]):is([data$=".png"], [data$=".jpg"], [data$=".mp3"], [data$=".mp4"])',
    "2t702h": "details > summary:first-of-type:is(:not([role]), [role=none])",
}
EXAMPLE = re.compile(r"#### ((Passed|Failed|Inapplicable) Example \d+).*?```(?:html|svg)\n(.*?)```", re.DOTALL)


def main(checkout: Path, *, is_rendered: bool) -> None:
    options = {"rendered": True} if is_rendered else {}
    evals = [{"id": id, "prompt": "-", "rules": [{"named": target, **options}]} for id, target in TARGETS.items()]
    right = total = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "prompts.json")
        path.write_text(json.dumps({"schemaVersion": 1, "evals": evals}), encoding="utf-8")
        suite = htmleval.load_suite(path)
        for id in TARGETS:
            text = next(checkout.glob(f"_rules/*{id}.md")).read_text(encoding="utf-8")
            for title, outcome, code in EXAMPLE.findall(text):
                page = code if "<html" in code else f"<!doctype html><title>Example</title><body>{code}"
                status = suite.grade_text(id, page).status
                total += 1
                if status == ("fail" if outcome == "Failed" else "pass"):
                    right += 1
                else:
                    print(f"{id}, {title}: {status}")
    print(f"{right} of {total} examples get their outcome")


if __name__ == "__main__":
    main(Path(sys.argv[1]), is_rendered="--rendered" in sys.argv)
