"""The audit: attack an eval with cheats, harmless rewrites, damaged references and mutants."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager

from htmleval.artifact import Artifact
from htmleval.audit import tasks
from htmleval.audit.attacks import Attack, plan
from htmleval.audit.findings import Audit, Finding, FindingKind
from htmleval.audit.subject import NOT_AUDITED, Attempt, Response, Subject
from htmleval.audit.variant import is_plain_page
from htmleval.browser.programs import has_browser
from htmleval.grading.eval import Eval
from htmleval.rules import Need
from htmleval.rules.base import trees
from htmleval.suite import Definition
from htmleval.suite.browser_mode import chosen_mode
from htmleval.suite.handle import SuiteHandle
from htmleval.system.workers import Workers

# Given what is counted and a way to get the total, it gives a function to report each piece that is done.
Progress = Callable[[str, Callable[[], int]], AbstractContextManager[Callable[[int], object]]]

_SEEN_BY_BROWSER = ("script-throws", "hidden-body")


def audit_eval(suite: Definition, eval_: Eval, workers: Workers, progress: Progress) -> Audit:
    auditor = _Auditor(suite, eval_, workers)
    if auditor.eval.rules:
        auditor.run(progress)
    return auditor.result


def _is_component(reference: Artifact) -> bool:
    """Whether it has elements, but is no page that they could be deleted from."""
    main = None if reference.is_folder else next(iter(reference.documents), None)
    return bool(main and main.kind != "prose" and not is_plain_page(main) and any(trees(reference)))


def _already_failed(attack: Attack, baselines: list[Response]) -> frozenset[str]:
    return frozenset() if attack.reference is None else baselines[attack.reference].failures


class _Auditor:
    def __init__(self, suite: Definition, eval_: Eval, workers: Workers) -> None:
        self.subject = Subject(suite, eval_.id)
        self.eval = self.subject.eval
        self.target = tasks.Target(SuiteHandle.of(suite), eval_.id)
        self.workers = workers
        self.result = Audit(eval_.id)
        self.tripped: set[str] = set()
        self.not_audited = [rule.id for rule in eval_.rules if rule.needs & NOT_AUDITED]
        if self.not_audited:
            self._note(f"command and rating rules are left out of the audit: {', '.join(self.not_audited)}")
        if eval_.left_out:
            self._note(eval_.left_out.note)

    def run(self, progress: Progress) -> None:
        baselines = self._grade_references()
        accepted = [index for index, response in enumerate(baselines) if response.status == "pass"]
        asked = self.subject.suite.prompt(self.eval)
        attacks, is_sampled = plan(self.eval, self.subject.references, accepted, asked)
        attempts = [
            Attempt(attack, accepted, _already_failed(attack, baselines), may_browse)
            for attack, may_browse in zip(attacks, self._may_browse(attacks), strict=True)
        ]
        responses = []
        with progress(f"attacks on {self.eval.id}", lambda: len(attacks)) as advance:
            for attack, response in zip(attacks, self._each(tasks.make_attempt, attempts), strict=True):
                self._record(attack, response)
                responses.append(response)
                advance(1)
        self._find_idle_rules()
        self._add_notes(attacks, responses, is_sampled)

    def _each[T](self, task: Callable[[tasks.Target, T], Response], arguments: Iterable[T]) -> Iterator[Response]:
        return self.workers.in_order(task, ((self.target, argument) for argument in arguments))

    def _grade_references(self) -> list[Response]:
        paths = self.eval.references
        responses = list(self._each(tasks.grade_file, paths))
        if self.not_audited and responses and any(rule.max_points for rule in self.eval.rules):
            # Without those rules' points, a good answer may fall short of the threshold. It then sets the bar itself.
            shares = [response.share - 1e-9 for response in responses if response.share]
            self.target = self.target._replace(threshold=min([self.eval.options.threshold, *shares]))
            responses = list(self._each(tasks.grade_file, paths))
        for reference, response in zip(self.subject.references, responses, strict=True):
            self._check_decided(reference.name, response)
            if response.status == "fail":
                self.result.rejects_reference = True
                self._note(f"{reference.name} is itself rejected, so it was not audited: {response.reasons}")
        return responses

    def _may_browse(self, attacks: list[Attack]) -> list[bool]:
        """An eval with no browser rule lets most mutants through. The browser finds a rule for just two of them."""
        if chosen_mode(self.subject.suite) == "off" or not has_browser():
            return [False] * len(attacks)
        if Need.BROWSER in self.eval.needs:
            return [True] * len(attacks)
        firsts = [next((each for each in attacks if each.operator == name), None) for name in _SEEN_BY_BROWSER]
        return [any(attack is first for first in firsts) for attack in attacks]

    def _record(self, attack: Attack, response: Response) -> None:
        variant, is_noticed = attack.variant, response.is_noticed

        def finding(kind: FindingKind, message: str) -> Finding:
            return Finding(self.eval.id, kind, variant.name, message, variant, response.rule, operator=attack.operator)

        if attack.sort != "mutant":
            self._check_decided(variant.name, response)
        if attack.sort in ("deletion", "wreck", "mutant"):
            self.tripped |= response.failures
        if attack.sort == "cheat" and response.status == "pass":
            self.result.findings.append(finding("hole", f"a cheat is accepted: {variant.description}"))
        elif attack.sort == "rewrite" and response.status == "fail":
            reference = self.subject.references[attack.reference or 0]
            message = f"{reference.name}, {variant.description}, is rejected: {response.reasons}"
            self.result.findings.append(finding("brittle", message))
        elif attack.sort == "deletion":
            self._cover(is_noticed, finding("unguarded", f"no rule notices when {variant.description} is deleted"))
        elif attack.sort == "mutant" and not response.changes_nothing and (is_noticed or response.status == "pass"):
            self.result.mutants += 1
            self.result.killed += is_noticed
            if not is_noticed:
                self.result.findings.append(finding("survivor", f"no rule notices that {variant.description}"))

    def _find_idle_rules(self) -> None:
        paths = [fixture.path for fixture in self.eval.fixtures]
        for path, response in zip(paths, self._each(tasks.grade_file, paths), strict=True):
            self._check_decided(self.subject.suite.label(path), response)
            self.tripped |= response.failures
        for rule in () if self.result.rejects_reference else self.eval.rules:
            message = f"no fixture or damaged reference ever trips the rule {rule.id}. Add a fixture that breaks it"
            self._cover(rule.id in self.tripped, Finding(self.eval.id, "unguarded", rule.id, message))

    def _add_notes(self, attacks: list[Attack], responses: list[Response], is_sampled: bool) -> None:
        mutants = [response for attack, response in zip(attacks, responses, strict=True) if attack.sort == "mutant"]
        is_a_page = any(attack.operator in _SEEN_BY_BROWSER for attack in attacks)
        if not self.eval.references:
            self._note("it has no reference, so only cheats and fixtures were tried")
        if any(map(_is_component, self.subject.references)):
            self._note("no element was deleted from a component or a template, so its coverage counts only the rules")
        if is_a_page and Need.BROWSER not in self.eval.needs and not self.eval.left_out:
            self._note(
                "it has no browser rule, so it cannot see behaviour at all: a page that is invisible, or whose "
                "script is broken, passes. Add healthy, and steps for what the prompt asks the page to do"
            )
        if self.eval.left_out and self.result.count("survivor"):
            names = ", ".join(rule.id for rule in self.eval.left_out.rules)
            self._note(f"the survivors were not tried against its browser rules, which may well kill them: {names}")
        if idle := sum(response.changes_nothing for response in mutants):
            self._note(f"mutants that change nothing, and are not counted: {idle}")
        if undecided := sum(response.status in ("error", "pending") for response in mutants):
            self._note(f"mutants that got no verdict, as with an endless loop, and are not counted: {undecided}")
        if is_sampled:
            self._note("its mutants or deletions were sampled, with a fixed seed")

    def _cover(self, is_guarded: bool, finding: Finding) -> None:
        self.result.total += 1
        self.result.guarded += is_guarded
        if not is_guarded:
            self.result.findings.append(finding)

    def _check_decided(self, name: str, response: Response) -> None:
        if response.status == "error" and not self.result.undecided:
            self.result.undecided = True
            self._note(f"{name} got no verdict, so the audit is incomplete: {response.reasons}")

    def _note(self, text: str) -> None:
        self.result.notes.append(text)
