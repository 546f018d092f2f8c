"""The yardstick for batches: a plain Beautiful Soup script that does the same look-ups. It prints how many pass.

It walks each page once and collects the names into sets, as a careful author would.
"""

import json
import re
import sys

from bs4 import BeautifulSoup


def names_in(soup: BeautifulSoup) -> tuple[set[str], set[str]]:
    """The tags and classes; and each attribute, both bare and as name="value"."""
    components, attributes = set(), set()
    for element in soup.find_all(True):
        components.add(element.name)
        components.update(element.get("class", ()))
        for name, value in element.attrs.items():
            attributes.update((name, f'{name}="{value if isinstance(value, str) else " ".join(value)}"'))
    return components, attributes


with open(sys.argv[1], encoding="utf-8") as file:
    evals = {eval_["id"]: eval_ for eval_ in json.load(file)["evals"]}
forbidden = {
    name: [re.compile(pattern, re.IGNORECASE) for pattern in eval_.get("forbiddenPatterns", ())]
    for name, eval_ in evals.items()
}
passed = 0
with open(sys.argv[2], encoding="utf-8") as rows:
    for row in map(json.loads, rows):
        eval_, page = evals[row["eval"]], row["output"]
        soup = BeautifulSoup(page, "lxml")
        components, attributes = names_in(soup)
        text = " ".join(soup.get_text().split())
        results = [name in components for name in eval_.get("expectedComponents", ())]
        results += [attribute in attributes for attribute in eval_.get("expectedAttributes", ())]
        results += [phrase in text for phrase in eval_.get("expectedText", ())]
        results += [not pattern.search(page) for pattern in forbidden[row["eval"]]]
        passed += all(results)
print(passed)
