"""An element counts however the code makes it, and only if that code can run."""

import pytest

BANS = [{"selector": "button", "count": 0}, {"role": "button", "count": 0}, {"not": {"xpath": "//button"}}]
APP = "export default function App() { return <main>%s</main> }"
BOX = "const Box = () => <dialog open>Hi</dialog>;"


@pytest.mark.parametrize("ban", [*BANS, {"not": {"component": "button"}}])
@pytest.mark.parametrize(
    "code",
    [
        "export default () => React.createElement('button', null, 'Go')",
        "const e = React.createElement; e('p', {id: 'a'}, open && e('button'))",
        "import {createElement as make} from 'react'; <p>{make('button', props)}</p>",
        "import {h} from 'vue'; h('p', [h('button', 'Go')])",
        "const {h} = preact; h('p', h('button'))",
        "const tag = 'button'; createElement(tag)",
        "const Go = styled.button`top: 0`; <Go>Go</Go>",
        "const Go = styled('button')({top: 0}); createElement(Go)",
    ],
)
def test_a_ban_sees_an_element_that_a_call_makes(graded, ban, code):
    assert graded(ban, code, "a.jsx").status == "fail"


@pytest.mark.parametrize(
    ("rule", "code", "status"),
    [
        ({"selector": "Button[size=s]", "count": 0}, "createElement(Button, {size: 's'})", "fail"),
        ({"component": "Button", "from": "kit"}, "import {Button} from 'kit'; h(Button)", "pass"),
        ({"role": "heading"}, "const Title = 'h' + level; <Title>Hi</Title>", "error"),
        (BANS[0], "createElement(Button)", "pass"),
        (BANS[0], "const h = (a) => a.trim(); <p>{h('button')}</p>", "pass"),
        ({"selector": "p.a > b", "hasText": "Go"}, "h('p', {className: 'a'}, h('b', null, 'Go'))", "pass"),
        ({"named": "img"}, "h('img', {src})", "fail"),
        ({"named": "img"}, "h('img', {...props})", "pass"),
        ({"named": "button"}, "const Go = styled.button``; <Go />", "fail"),
        ({"named": "img"}, "const Logo = styled.img.attrs({alt: 'Us'})``; <Logo />", "pass"),
        ({"all": [{"selector": "Go"}, {"component": "Go"}]}, "const Go = styled.button``; <Go />", "pass"),
        (BANS[1], "const Go = styled.button``; <Go as='a' />", "pass"),
        ({"selector": "a[target]", "count": 0}, "const more = {target: '_top'}; <a {...more} />", "fail"),
    ],
)
def test_what_is_known_of_such_an_element(graded, rule, code, status):
    assert graded(rule, code, "a.jsx").status == status


@pytest.mark.parametrize("demand", [{"selector": "dialog"}, {"text": "Hi"}])
@pytest.mark.parametrize(
    ("code", "status"),
    [
        (APP % "{false && <dialog open>Hi</dialog>}", "fail"),
        (APP % "{a && 0 && <dialog open>Hi</dialog>}", "fail"),
        ("const ON = true;" + APP % "{!ON ? <dialog open>Hi</dialog> : null}", "fail"),
        ("export default () => { if (false) return <dialog open>Hi</dialog>; return null }", "fail"),
        (BOX + APP % "", "fail"),
        ("const Box = () => <dialog open>{'Hi'}</dialog>;" + APP % "{a}", "fail"),
        (BOX + APP % "{false && <Box />}", "fail"),
        (BOX + "function Outer() { return <Box /> }" + APP % "", "fail"),
        (BOX + "createRoot(root).render(<p />)", "fail"),
        ("let on = false;" + APP % "{on && <dialog open>Hi</dialog>}", "pass"),
        ("const state = {on: false};" + APP % "{state.on && <dialog open>Hi</dialog>}", "pass"),
        (APP % "{false ? null : <dialog open>Hi</dialog>}", "pass"),
        (BOX + "function Outer() { return <Box /> }" + APP % "<Outer />", "pass"),
        (BOX + "const Alias = Box;" + APP % "<Alias />", "pass"),
        (BOX + "export {Box}", "pass"),
        (BOX + "export default memo(Box)", "pass"),
        (BOX + "export type A = 1", "pass"),
        (f"export {BOX}", "pass"),
        (BOX, "pass"),
    ],
)
def test_dead_code_meets_no_demand(graded, demand, code, status):
    assert graded(demand, code, "a.tsx").status == status


@pytest.mark.parametrize("call", ["React.createElement('button', null, 'Go')", "_jsx('button', {children: 'Go'})"])
def test_a_reply_may_hold_such_a_component(graded, call):
    reply = f"Here:\n```js\nexport default () => {call}\n```"
    assert graded({"role": "button", "hasName": "Go"}, reply, "a.md").passed


RUNTIME = "import {jsx as _jsx, jsxs as _jsxs, Fragment as _Fragment} from 'react/jsx-runtime';"


@pytest.mark.parametrize(
    "code",
    [
        RUNTIME + "_jsx('p', {children: _jsx('button', {type: 'reset', children: 'Go'}, 'key')})",
        RUNTIME + "_jsxs('p', {children: ['A', _jsx(_Fragment, {children: _jsx('button', GO)})]})",
        RUNTIME + "_jsx('p', {children: _jsx('button', Object.assign({type: 'reset'}, a, {children: 'Go'}))})",
        "import {jsxDEV as d} from 'preact/jsx-dev-runtime'; d('p', {children: d('button', GO, 1, false, {}, this)})",
        "const r = require('react/jsx-runtime'); (0, r.jsx)('p', {children: (0, r.jsx)('button', GO)})",
        "var r = __toESM(require('react/jsx-runtime'), 1); r.jsxs('p', {children: [r.jsx('button', GO)]})",
        "var r = _interopRequireDefault(require('react')); r.default.createElement('p', null, h('button', GO))",
        "_jsx('p', {children: _jsx('button', GO)})",
    ],
)
def test_compiled_jsx_reads_as_its_elements(graded, code):
    code = code.replace("GO", "{type: 'reset', children: 'Go'}")
    demand = {"selector": "p > button[type=reset]", "hasText": "Go", "exact": True, "count": 1}
    assert [graded(rule, code, "a.jsx").status for rule in (*BANS, demand)] == ["fail", "fail", "fail", "pass"]


@pytest.mark.parametrize(
    ("rule", "code", "status"),
    [
        ({"named": "button"}, RUNTIME + "_jsx('button', {}, 'key')", "fail"),
        ({"named": "button"}, RUNTIME + "_jsx('button', {children})", "pass"),
        ({"named": "button"}, RUNTIME + "_jsx('button', {...props})", "pass"),
        ({"selector": "b", "count": 1}, RUNTIME + "_jsx(Card, {icon: _jsx('b', {}), children: 'A'})", "pass"),
        (BANS[0], RUNTIME + "_jsx('p', {children: false && _jsx('button', {})})", "pass"),
        ({"selector": "a[rel=a]", "count": 0}, "[{rel: 'a'}, {rel: 'b'}].map((c) => _jsx('a', {...c}))", "fail"),
        ({"selector": "a[rel=a]"}, "[{rel: 'a'}, {rel: 'b'}].map((c) => _jsx('a', {...c, rel: 'd'}))", "fail"),
        (BANS[0], "const _jsx = (a) => a; _jsx('button', {})", "pass"),
        (BANS[0], "import {jsx} from 'highlighter'; jsx('button')", "pass"),
    ],
)
def test_what_is_known_of_a_compiled_element(graded, rule, code, status):
    assert graded(rule, f"const icon = <i />; {code}", "a.jsx").status == status
