"""Cold start, batch throughput and scaling, each beside its yardstick in one run. Needs Node.js and an idle machine.

    python benchmarks/speed.py [cold] [batch] [scaling]
    python benchmarks/speed.py release path/to/another/checkout [path/to/prompts.json]

Times are whole commands, start-up included. The sides of a comparison take turns. A ratio is the median of the
rounds' own ratios, since a shared machine's speed drifts from one round to the next.
"""

import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import pages
import turbohtml

from htmleval.suite import read_suite

HERE = Path(__file__).parent
HTMLEVAL = str(Path(sys.executable).with_name("htmleval"))
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "NODE_EXTRA_CA_CERTS"}  # it slows Node


def output_of(*command: object) -> str:
    done = subprocess.run([*map(str, command)], env=ENVIRONMENT, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return done.stdout


def timed(rounds: int, *sides: Callable[[int], object]) -> list[list[float]]:
    times: list[list[float]] = [[] for _ in sides]
    for number in range(rounds):
        for side, seconds in zip(sides, times, strict=True):
            started = time.perf_counter()
            side(number)
            seconds.append(time.perf_counter() - started)
    return times


def show(what: str, over: list[float], under: list[float], target: str, detail: str) -> None:
    ratios = [a / b for a, b in zip(over, under, strict=True)]
    print(f"{what:<38}{median(ratios):6.2f} ({min(ratios):.2f} to {max(ratios):.2f})  {target:<14}{detail}", flush=True)


def check(passed: int, count: int) -> None:
    if passed != sum(not pages.fails(number) for number in range(count)):
        sys.exit("a grader gave wrong verdicts, so its time means nothing")


def batch_of(
    folder: Path, count: int, scale: int = 1, rule_scale: int = 1, *, rules: int = 0, jobs: int = 1
) -> Callable[[int], None]:
    suite = pages.write_suite(folder / f"suite-{rules or rule_scale}.json", rules or rule_scale)
    rows = folder / f"rows-{count}-{scale}-{rule_scale}.jsonl"
    if not rows.exists():
        pages.write_rows(rows, count, scale, rule_scale)

    def run(_: int) -> None:
        shutil.rmtree(folder / "results", ignore_errors=True)
        shown = output_of(
            HTMLEVAL,
            "batch",
            rows,
            "--suite",
            suite,
            "--results",
            folder / "results",
            "--jobs",
            jobs,
            "--format",
            "json",
        )
        check(sum(json.loads(line).get("passed", 0) for line in shown.splitlines()), count)

    return run


def cold(folder: Path) -> None:
    suite, files = pages.write_suite(folder / "suite.json"), [folder / f"{number}.html" for number in range(41)]
    for number, file in enumerate(files):
        file.write_text(pages.page(number), encoding="utf-8")
    ours, node = timed(
        len(files),
        lambda number: output_of(HTMLEVAL, pages.EVAL, files[number], "--suite", suite),
        lambda number: output_of("node", HERE / "substring.mjs", suite, pages.EVAL, files[number]),
    )
    detail = f"{median(ours) * 1000:.0f} ms, {median(node) * 1000:.0f} ms"
    show("cold start / Node substring script", ours, node, "at most 3.5", detail)


def release(folder: Path, checkout: Path, suite: Path | None = None) -> None:
    """One static grading from a cold start, by this checkout and by another, whose dependencies must be installed."""
    # Copies, so that both have compiled bytecode and are started in the same way.
    ours, theirs = folder / "ours", folder / "theirs"
    for original, copy in ((HERE.parent, ours), (checkout, theirs)):
        shutil.copytree(original, copy, ignore=shutil.ignore_patterns(".*", "tests", "node_modules"))
        compileall.compile_dir(copy / "htmleval", quiet=1)
    page = folder / "page.html"
    page.write_text(pages.page(next(number for number in range(100) if not pages.fails(number))), encoding="utf-8")
    gradings = {
        "benchmark suite": [pages.EVAL, page, "--suite", pages.write_suite(folder / "suite.json")],
        "own built-in suite": ["auth-form", "reference/auth-form.html"],
    }
    if suite:
        eval_ = next(eval_ for eval_ in read_suite(suite).evals.values() if eval_.references)
        gradings["given suite"] = [eval_.id, eval_.references[0], "--suite", suite.resolve()]
    for name, arguments in gradings.items():
        sides = [grading_in(ours, arguments), grading_in(theirs, arguments)]
        timed(1, *sides)  # which leaves the receipts
        now, before = timed(41, *sides)
        detail = f"{median(now) * 1000:.0f} ms, {median(before) * 1000:.0f} ms"
        show(f"start / release, {name}", now, before, "at most 1", detail)


def grading_in(checkout: Path, arguments: list[object]) -> Callable[[int], object]:
    command = [sys.executable, "-m", "htmleval", *map(str, arguments)]
    environment = ENVIRONMENT | {"HTMLEVAL_BROWSER": "off"}
    return lambda _: subprocess.run(command, cwd=checkout, env=environment, capture_output=True, check=True)


def batch(folder: Path, count: int = 3000) -> None:
    one_job, two_jobs = batch_of(folder, count), batch_of(folder, count, jobs=2)
    texts = list(pages.pages(count))
    arguments = [HERE / "soup_grader.py", folder / "suite-1.json", folder / f"rows-{count}-1-1.jsonl"]
    two, one, soup, parsing = timed(
        11,
        two_jobs,
        one_job,
        lambda _: check(int(output_of(sys.executable, *arguments)), count),
        lambda _: all(turbohtml.parse(text, source_locations=True) for text in texts),
    )

    def rates(*sides: list[float]) -> str:
        return " and ".join(f"{count / median(seconds):.0f}" for seconds in sides) + " pages/s"

    show("one job / Beautiful Soup, in speed", soup, one, "", rates(one, soup))
    show("two jobs / one job, in speed", one, two, "at least 1.6", rates(two))
    show("parsing alone / one job, in speed", one, parsing, "", rates(parsing))


def scaling(folder: Path, count: int = 1500) -> None:
    base = batch_of(folder, count)
    for what, small, large in (
        ("page", base, batch_of(folder, count, scale=10)),
        ("rules", batch_of(folder, count, rule_scale=10, rules=1), batch_of(folder, count, rule_scale=10)),
        ("rows", base, batch_of(folder, 10 * count)),
    ):
        before, after = timed(3, small, large)
        detail = f"{median(before):.1f} s, then {median(after):.1f} s"
        show(f"ten times the {what}, in time", after, before, "at most 12", detail)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:2] == ["release"]:
            release(Path(scratch), *map(Path, sys.argv[2:]))
        for benchmark in (cold, batch, scaling):
            if benchmark.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                benchmark(Path(scratch))
