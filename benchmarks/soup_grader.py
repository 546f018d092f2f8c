"""The yardstick for batches: a plain Beautiful Soup script that does the same look-ups. It prints how many pass."""

import json
import re
import sys

from bs4 import BeautifulSoup

with open(sys.argv[1], encoding="utf-8") as file:
    (entry,) = json.load(file)["evals"]
forbidden = [re.compile(pattern, re.IGNORECASE) for pattern in entry["forbiddenPatterns"]]
passed = 0
with open(sys.argv[2], encoding="utf-8") as rows:
    for row in rows:
        page = json.loads(row)["output"]
        soup = BeautifulSoup(page, "lxml")
        text = " ".join(soup.get_text().split())
        results = [soup.select_one(f"{name}, .{name}") is not None for name in entry["expectedComponents"]]
        results += [soup.select_one(f"[{attribute}]") is not None for attribute in entry["expectedAttributes"]]
        results += [phrase in text for phrase in entry["expectedText"]]
        results += [not pattern.search(page) for pattern in forbidden]
        passed += all(results)
print(passed)
