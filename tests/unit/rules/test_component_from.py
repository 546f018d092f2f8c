"""Which tags are a package's component."""

import pytest
from support import write_files, write_suite

import htmleval

RULE = {"component": "Button", "from": "kit"}
IMPORT = 'import { Button, Card } from "kit";'


@pytest.mark.parametrize(
    ("name", "local", "module", "status"),
    [
        ("Button", "PButton", "kit/button", "pass"),
        ("Button", "B", "kit/dist/button/index.js", "pass"),
        ("DatePicker", "P", "kit/es/date-picker", "pass"),
        ("DataTable", "T", "kit/datatable", "pass"),
        ("SlButton", "SlButton", "kit/react/button/index.js", "pass"),
        ("KitButton", "KitButton", "kit/button", "pass"),
        ("Modal", "Modal", "kit", "pass"),
        ("Modal", "Modal", "@kit/dialog/dist/index.js", "pass"),
        ("Button", "Button", "@kit/button/new", "pass"),
        ("Button", "Button", "kit/card", "fail"),
        ("Button", "Button", "kit/togglebutton", "fail"),
        ("Button", "Button", "kit/button/style", "fail"),
        ("ToggleButton", "ToggleButton", "kit/button", "fail"),
    ],
)
def test_a_default_export_goes_by_its_file(graded, name, local, module, status):
    rule = {"component": name, "from": "/".join(module.split("/")[: 2 if module[0] == "@" else 1])}
    assert graded(rule, f'import {local} from "{module}"; <{local} />', "a.jsx").status == status


@pytest.mark.parametrize(
    "code",
    [
        "const C = styled(X)`top: 0`; <C />",
        "const C = styled(X)({top: 0}); <C />",
        "const C = styled(X)<{on: boolean}>`top: 0`; <C />",
        "const C = styled(X)<Props>`top: 0`; <C />",
        "const C = styled(X).attrs({a: 1})`top: 0`; <C />",
        "const C = memo(X.withProps({a: 1})); <C />",
        'const C = href ? "a" : X; <C />',
        "function A({as: C = X}) { return <C /> }",
        "const all = {a: X}, C = all[kind]; <C />",
        "<Box component={X} />",
    ],
)
@pytest.mark.parametrize(("used", "status"), [("Button", "pass"), ("Card", "fail")])
def test_a_tag_that_stands_for_it(graded, code, used, status):
    assert graded(RULE, IMPORT + code.replace("X", used), "a.tsx").status == status


@pytest.mark.parametrize(
    "code",
    [
        "const C = styled(Button)`top: 0`; <Card />",
        "const C = styled(Card)`${Button} { top: 0 }`; <C />",
        "const all = {A: Button, B: Card}; <all.B />",
        "const C = styled(Button.Group)``; <C />",
        "const C = memo(D), D = memo(C); <C />",
        "function A({as: C}) { return <C /> }",
    ],
)
def test_naming_it_is_not_rendering_it(graded, code):
    assert graded(RULE, IMPORT + code, "a.jsx").status == "fail"


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ('import type { Button } from "kit"; <Button />', "fail"),
        ('import { type Button } from "kit"; <Button />', "fail"),
        ('import { type Button as B } from "kit"; const C = memo(B); <C />', "fail"),
        ('import type Button from "kit/button"; <Button />', "fail"),
        ('import type * as Kit from "kit"; <Kit.Button />', "fail"),
        ('import { Button, type ButtonProps } from "kit"; <Button />', "pass"),
        ('import Button, { type Props } from "kit/button"; <Button />', "pass"),
    ],
)
def test_a_type_cannot_be_rendered(graded, code, status):
    assert graded(RULE, code, "a.tsx").status == status


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.vue", '<script setup>@</script><template><component :is="X" /></template>'),
        ("a.vue", """<script setup>@</script><template><component :is="a ? 'a' : X" /></template>"""),
        ("a.vue", '<script setup>@const c = computed(() => X)</script><template><component :is="c" /></template>'),
        ("a.vue", '<script setup>@const l = [X]</script><template><component v-for="c in l" :is="c" /></template>'),
        ("a.vue", "<script>@export default {components: {PvB: X}}</script><template><PvB /></template>"),
        ("a.vue", "<script>@export default {components: {'pv-b': X}}</script><template><pv-b /></template>"),
        ("a.vue", '<script>@export default {components: {B: X}}</script><template><component is="B" /></template>'),
        ("a.svelte", "<script>@</script><svelte:component this={X} />"),
        ("a.svelte", "<script>@const C = $derived(a ? X : Mine)</script><C />"),
        ("a.astro", "---\n@\n---\n<X />"),
        ("a.astro", "---\n@\n---\n{all.map(() => <X />)}"),
    ],
)
@pytest.mark.parametrize(("used", "status"), [("Button", "pass"), ("Card", "fail")])
def test_a_template_that_chooses_or_renames_it(graded, name, code, used, status):
    assert graded(RULE, code.replace("X", used).replace("@", IMPORT), name).status == status


@pytest.mark.parametrize(("name", "status"), [("Button.Group", "pass"), ("Button", "fail")])
def test_a_member_that_a_template_chooses(graded, name, status):
    code = f'<script setup>{IMPORT}</script><template><component :is="Button.Group" /></template>'
    assert graded(RULE | {"component": name}, code, "a.vue").status == status


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({"a.jsx": 'import {C} from "./b"; <C />', "b.js": IMPORT + "export const C = styled(Button)``"}, "pass"),
        ({"a.jsx": 'import C from "./b"; <C />', "b.js": IMPORT + "export default memo(Button)"}, "pass"),
        ({"a.jsx": 'import {C} from "./b"; <p />', "b.js": IMPORT + "export const C = styled(Button)``"}, "fail"),
        ({"a.jsx": 'const C = lazy(() => import("kit/button")); <C />'}, "pass"),
        ({"a.vue": "<template><pv-b /></template>", "main.js": IMPORT + 'app.component("PvB", Button)'}, "pass"),
        ({"a.vue": "<template><button /></template>", "main.js": IMPORT + 'app.component("Button", Button)'}, "fail"),
        ({"a.tsx": 'import {Button} from "./b"; <Button />', "b.ts": 'export type {Button} from "kit"'}, "fail"),
        ({"a.tsx": 'import {Button} from "./b"; <Button />', "b.ts": 'export {Button, type P} from "kit"'}, "pass"),
        # Nothing imports a route either.
        ({"a.jsx": "<p />", "pages/b.jsx": IMPORT + "export function B() { return <Button /> }"}, "pass"),
    ],
)
def test_across_files(tmp_path, files, status):
    suite = htmleval.load_suite(write_suite(tmp_path, RULE))
    assert suite.grade("e", write_files(tmp_path / "app", files)).status == status
