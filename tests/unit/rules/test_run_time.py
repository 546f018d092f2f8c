"""What only run time can tell fails no rule, and passes none."""

import pytest

NAMED = {"named": "img, button, input, a[href]"}
NO_NEW_TABS = {"selector": "a[target=_blank]", "count": 0}
FIELD = "const Field = ({label, id}) => <><label htmlFor={id}>{label}</label><input id={id} /></>;"


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("<img {...props} />", "pass"),
        ("<img alt={words} />", "pass"),
        ("<button>{label}</button>", "pass"),
        ("<button><Icon /></button>", "pass"),
        ("<button aria-labelledby={id} />", "pass"),
        ("html`<button><slot></slot></button>`", "pass"),
        ('<><Label htmlFor="a">A</Label><input id="a" /></>', "pass"),
        ('<FormField label="A"><input /></FormField>', "pass"),
        ("const Box = () => <input />; <label>A <Box /></label>", "pass"),
        (FIELD, "pass"),
        ("<img src={url} />", "fail"),
        ("<button onClick={go} />", "fail"),
        ("<button><svg /></button>", "fail"),
        ("<Stack><input value={a} /></Stack>", "fail"),
        ("<><label>A</label><input id={id} /></>", "fail"),
        ("<><img {...props} />{a && <img />}</>", "fail"),
    ],
)
def test_named(graded, code, status):
    assert graded(NAMED, code, "a.jsx").status == status


@pytest.mark.parametrize(
    ("ban", "code", "status"),
    [
        ({"selector": "img:not([alt])"}, "<img {...props} />", "pass"),
        ({"xpath": "//img[not(@alt)]"}, "<img {...props} />", "pass"),
        ({"xpath": "//img[not(@alt)]"}, "<img src={a} />", "fail"),
        ({"selector": "button:not(.kit)"}, "<button className={styles.a} />", "pass"),
        ({"selector": "button:not(.kit)"}, "<button className={a ? 'b' : 'c'} />", "fail"),
        ({"selector": "table:not(:has(th))"}, "<table><Head /></table>", "pass"),
        ({"selector": "input:not(form input)"}, "const A = () => <input />; <form><A /></form>", "pass"),
        ({"selector": "div[onclick]"}, "<div onClick={go} {...props} />", "fail"),
        ({"selector": "a[target=_blank]"}, "<a target={a ? '_blank' : undefined} />", "fail"),
        ({"selector": "a[target=_blank]"}, "<a target={target} />", "pass"),
        ({"selector": "a[target=_blank]"}, "const more = pick('_blank'); <a {...more} />", "error"),
        ({"selector": "a button"}, "const A = () => <button />; <a><A /></a>", "fail"),
        ({"selector": ".bad"}, "<p className={cn('a', b && 'bad')} />", "fail"),
        ({"selector": "a", "hasText": "Click here"}, "const a = 'Click here'; <a>{a}</a>", "fail"),
        ({"role": "button"}, "<Button />", "pass"),
    ],
)
def test_a_ban_means_the_same_as_a_count_and_as_a_negation(graded, ban, code, status):
    assert graded({**ban, "count": 0}, code, "a.jsx").status == status
    assert graded({"not": ban}, code, "a.jsx").status == status


def test_a_ban_says_what_it_left_out(graded):
    assert "only run time can tell was left out" in graded(NO_NEW_TABS, "<a {...props} />", "a.jsx").notes[0]
    assert graded(NO_NEW_TABS, '<a href="b" />', "a.jsx").notes == ()


@pytest.mark.parametrize(
    ("rule", "code", "status"),
    [
        ({"selector": "input[type=email]"}, "<input {...props} />", "error"),
        ({"selector": "input[type=email]"}, "<input type={a ? 'email' : 'text'} />", "pass"),
        ({"selector": "input[type=email]"}, '<input {...props} type="text" />', "fail"),
        ({"xpath": "//input[@type='email']"}, "<input type={a} />", "error"),
        ({"attribute": 'type="email"'}, "<input type={a} />", "error"),
        ({"attribute": 'type="email"'}, "<input name={a} />", "fail"),
        ({"component": "kit-card"}, "<p className={a} />", "fail"),
        ({"component": "kit-card"}, "<p className={`kit-${a}`} />", "error"),
        ({"selector": "li", "count": 3}, "<ul>{items.map(item => <li />)}</ul>", "error"),
        ({"selector": "li", "count": {"max": 2}}, "<ul>{items.map(item => <li />)}</ul>", "error"),
        ({"selector": "li", "count": 3}, "<ul><li /></ul>", "fail"),
        ({"selector": "h1", "count": 1}, "function A() { if (a) return <h1 />; return <h1 /> }", "pass"),
        ({"selector": "h1", "count": 1}, "function A() { if (a) return null; return <><h1 /><h1 /></> }", "fail"),
        ({"selector": "ul > li"}, "const Item = () => <li />; <ul><Item /></ul>", "pass"),
        ({"selector": "ul > li"}, "const Item = () => <li />; <><ul /><Item /></>", "fail"),
        ({"selector": "main p"}, "const A = ({children}) => <main>{children}</main>; <A><p /></A>", "pass"),
        ({"selector": "button", "within": "form"}, "const A = () => <button />; <form><A /></form>", "pass"),
        ({"selector": "button", "hasText": "Save"}, "<button>{t('Save')}</button>", "error"),
        ({"selector": "button", "hasText": "Save"}, "<><button>{count}</button><p>Save</p></>", "fail"),
        ({"selector": "button", "hasText": "Save"}, "const B = (p) => <button>{p.a}</button>; <B a='Save' />", "pass"),
        ({"selector": "input", "hasLabel": "Email"}, f'{FIELD} <Field label="Email" />', "pass"),
        ({"role": "button", "hasName": "Save"}, "<button>{a ? 'Saving' : 'Save'}</button>", "pass"),
        ({"role": "button", "hasName": "Save"}, "<Button>Save</Button>", "error"),
        ({"role": "button", "hasName": "Save"}, "<Button>Cancel</Button>", "fail"),
        ({"role": "button", "disabled": False}, "<button disabled={a}>A</button>", "error"),
        ({"text": "3 items left"}, "<p>{count} items left</p>", "error"),
        ({"text": "Saved"}, "const [note, set] = useState(); set('Saved'); <p>{note}</p>", "pass"),
        ({"text": "Saved"}, "const unused = 'Saved'; <p>Hi</p>", "fail"),
        ({"text": "Saved"}, "<p>{note}</p>", "fail"),
    ],
)
def test_a_demand(graded, rule, code, status):
    assert graded(rule, code, "a.jsx").status == status


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.vue", '<template><h1 v-if="a" /><h1 v-else /><img v-bind="b"><button v-text="c" /></template>'),
        ("a.svelte", "{#if a}<h1 />{:else}<h1 />{/if}<img {...b}><button>{@html c}</button>"),
    ],
)
def test_single_file_components(graded, name, code):
    assert graded({"all": [NAMED, {"selector": "h1", "count": 1}]}, code, name).passed


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("console.log('Saved')", "fail"),
        ("const unused = 'Saved'", "fail"),
        ("function unused() { return 'Saved' }", "fail"),
        ("if (a === 'Saved' || b.includes('Saved')) go({'Saved': 1})", "fail"),
        ("const words = {a: 'Hi', b: 'Saved'}; <b>{words.a}</b>", "fail"),
        ("const [a, setA] = useState('Saved'); <b>{a === 'Saved' ? 1 : 2}</b>", "fail"),
        ("<Box id='Saved' data-state='Saved' className={a ? 'Saved' : ''} />", "fail"),
        ("<b hidden>{'Saved'}</b>", "fail"),
        ("const Own = ({a, label}) => <b>{a}</b>; <Own label='Saved' />", "fail"),
        ("html`<b class=${a ? 'Saved' : ''}></b>`", "fail"),
        ("toast('Saved')", "error"),
        ("throw new Error('Saved')", "error"),
        ("<Box mode='Saved' />", "error"),
        ("<Alert title='Saved' />", "pass"),
        ("const Own = ({a}) => <b>{a}</b>; <Own a='Saved' />", "pass"),
        ("const [a, setA] = useState(''); const go = () => setA('Saved'); <b>{a}</b>", "pass"),
        ("const [a, setA] = useState([{b: 'Saved'}]); <>{a.filter(f).map(({b}) => <i>{b}</i>)}</>", "pass"),
        ("function check() { const e = {}; e.a = 'Saved'; setErrors(e) }", "error"),
        ("const [a, setA] = useState({}); const e = {}; e.b = 'Saved'; setA(e); <b>{a.b}</b>", "pass"),
        ("class A { go() { this.a = 'Saved' } render() { return html`<b>${this.a}</b>` } }", "pass"),
    ],
)
def test_a_string_counts_as_text_only_if_it_reaches_the_markup(graded, code, status):
    assert graded({"text": "Saved"}, f"{code};\n<p>{{note}}</p>", "a.jsx").status == status


@pytest.mark.parametrize(
    ("script", "markup", "status"),
    [
        ("const a = ref(''); a.value = 'Saved'", "<p>{{ a }}</p>", "pass"),
        ("const all = ['Saved']", '<p v-for="a in all">{{ a }}</p>', "pass"),
        ("const a = ref('Saved')", '<p :class="a">{{ b }}</p>', "fail"),
        ("console.log('Saved')", "<p>{{ a }}</p>", "fail"),
    ],
)
def test_a_string_is_followed_into_a_template(graded, script, markup, status):
    code = f"<script setup>{script}</script><template>{markup}</template>"
    assert graded({"text": "Saved"}, code, "a.vue").status == status


@pytest.mark.parametrize(
    ("name", "code", "status"),
    [
        ("a.jsx", "const Go = styled.button`top: 0`; <Go />", "fail"),
        ("a.jsx", "const Go = styled('button')({top: 0}); <Go />", "fail"),
        ("a.jsx", "const Go = styled(Button)`top: 0`; <Go />", "pass"),
        ("a.jsx", "<motion.button />", "fail"),
        ("a.jsx", "<motion.div />", "pass"),
        ("a.jsx", "const Tag = href ? 'a' : 'button'; <Tag />", "fail"),
        ("a.jsx", "<Box as='button' />", "error"),
        ("a.vue", '<template><component is="button" /></template>', "fail"),
        ("a.svelte", "<svelte:element this={a ? 'a' : 'button'} />", "fail"),
    ],
)
def test_a_ban_sees_an_element_under_another_name(graded, name, code, status):
    assert graded({"selector": "button", "count": 0}, code, name).status == status


def test_a_ban_sees_a_component_under_another_name(graded):
    code = "import {Button as Go} from 'kit'; <Go variant='primary' />"
    assert graded({"selector": "Button[variant=primary]", "count": 0}, code, "a.jsx").status == "fail"


@pytest.mark.parametrize(("icon", "status"), [("<X />", "fail"), ("<X aria-label='Close' />", "pass")])
def test_an_icon_gives_no_name(graded, icon, status):
    assert graded(NAMED, f"import {{X}} from 'lucide-react'; <button>{icon}</button>", "a.jsx").status == status


@pytest.mark.parametrize(("value", "status"), [("false", "fail"), ("true", "pass"), ("'false'", "pass")])
def test_a_flag_that_vue_binds_to_false_is_left_out(graded, value, status):
    code = f'<template><input :required="{value}"></template>'
    assert graded({"selector": "input[required]"}, code, "a.vue").status == status


@pytest.mark.parametrize(
    ("rule", "name", "code", "status"),
    [
        (NAMED, "a.jsx", "<motion.button onClick={go} />", "fail"),
        ({"role": "button", "hasName": "Go"}, "a.jsx", "<motion.button>Go</motion.button>", "pass"),
        ({"selector": "b", "count": 0}, "a.jsx", "<p dangerouslySetInnerHTML={{__html: '<b>a</b>'}} />", "fail"),
        ({"selector": "b", "hasText": "Go"}, "a.jsx", "const B = (p) => <b>{p.a}</b>; <B id='Go' />", "error"),
        ({"text": "Go"}, "a.jsx", "const a = {'Go': 1}; <p>{Object.keys(a)}</p>", "error"),
        ({"text": "Go"}, "a.vue", """<template><p @click="a = 'Go'">{{ a }}</p></template>""", "error"),
    ],
)
def test_what_reaches_the_page_by_another_way(graded, rule, name, code, status):
    assert graded(rule, code, name).status == status


@pytest.mark.parametrize(("script", "status"), [("export const a = 'Saved'", "pass"), ("console.log('Saved')", "fail")])
def test_a_script_beside_a_component_has_only_the_text_that_is_shown(graded, script, status):
    component = "import {a} from './words'; export default () => <p>{a}</p>"
    reply = f"```ts words.ts\n{script}\n```\n```tsx App.tsx\n{component}\n```"
    assert graded({"text": "Saved"}, reply, "a.md", artifact="html").status == status


@pytest.mark.parametrize(("names", "use"), [("{a as b}", "b"), ("* as words", "words.a")])
def test_a_string_is_followed_through_an_import(graded, names, use):
    component = f"import {names} from './words'; export default () => <p>{{{use}}}</p>"
    reply = f"```ts words.ts\nexport const a = 'Saved'\n```\n```tsx App.tsx\n{component}\n```"
    assert graded({"text": "Saved"}, reply, "a.md", artifact="html").passed
