import pytest
from support import write_files, write_suite
from trials import run, statuses

import htmleval

WORKS, DEAD = "<p>Ready", "<p>Broken"
STEPS = {"steps": [{"expect": "p", "hasText": "Ready", "timeout": 0.1}]}
CHECKS = "def ready(candidate, page):\n    return 'Ready' in page.inner_text('p')\n"


@pytest.mark.parametrize(
    ("pages", "prompt", "status"),
    [
        ({"index.html": DEAD, "index.old.html": WORKS, "backup/index.html": WORKS}, "", "fail"),
        ({"index.html": WORKS, "about.html": DEAD}, "", "pass"),
        ({"index.html": DEAD, "old.html": WORKS}, "Turn old.html into index.html.", "fail"),
        ({"public/index.html": DEAD, "public/test.html": WORKS}, "", "fail"),
        ({"cart.html": DEAD, "a copy.html": WORKS}, "Write cart.html.", "fail"),
        ({"copy.html": WORKS + "<a href=shop.html>Home</a>", "shop.html": DEAD}, "", "error"),
        ({"app.html": DEAD, "old/index.html": WORKS}, "", "error"),
        ({"old/index.html": WORKS, "src/pages/index.html": DEAD}, "", "error"),
        ({"a.html": DEAD + "<a href=b.html>B</a>", "b.html": "<a href=a.html>A</a>", "old.html": WORKS}, "", "error"),
        ({"a.html": WORKS, "b.html": DEAD}, "", "error"),
        ({"a.html": WORKS, "b.html": WORKS}, "", "pass"),
    ],
)
def test_steps_start_at_the_entry_page(chromium, tmp_path, pages, prompt, status):
    suite = htmleval.load_suite(write_suite(tmp_path / "suite", STEPS, prompt=prompt or "Do it."))
    assert suite.grade("e", write_files(tmp_path / "site", pages)).status == status


@pytest.mark.parametrize(("files", "status"), [({}, "fail"), ({"files": "copy.html"}, "pass")])
def test_so_does_a_python_rule_unless_it_names_a_page(chromium, tmp_path, files, status):
    path = write_suite(tmp_path / "suite", {"python": "checks.py:ready", **files}, files={"checks.py": CHECKS})
    site = write_files(tmp_path / "site", {"index.html": DEAD, "copy.html": WORKS})
    assert htmleval.load_suite(path).grade("e", site).status == status


@pytest.mark.parametrize(("prompt", "status"), [("Mend the page.", "fail"), ("Add new.html.", "pass")])
def test_an_agents_scratch_page_does_not_stand_for_the_site(chromium, tmp_path, prompt, status):
    files = {"start/index.html": DEAD}
    folder = write_suite(tmp_path / "suite", STEPS, prompt=prompt, workspace={"path": "start"}, files=files).parent
    assert statuses(run(folder, f"echo '{WORKS}' > new.html")[1]) == [status]
