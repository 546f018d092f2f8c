import pytest
from support import write_files

from htmleval.apps.modules import Module, main_component
from htmleval.artifact import Shape, from_path


@pytest.mark.parametrize(
    ("code", "component"),
    [
        ("const A = () => <p />; export default memo(A);", "default"),
        ("const A = () => <p />; export { A as default };", "default"),
        ("const A = () => <p />;\nmodule.exports = A;", "default"),
        ("export const Form: FC = () => <Field />; export function Field() { return <input /> }", "Form"),
        ("function App() { return <p /> } function Unused() { return <b /> }", "App"),
        ("export class Panel extends Component { render() { return <p /> } } const Spare = () => <b />;", "Panel"),
        ("const List = memo(() => <p>R&D</p>); const ICONS = [<a />]; const Ctx = createContext();", "List"),
        ("// export default A\nconst row = () => <p />;", None),
    ],
)
def test_the_component_to_mount(code, component):
    assert Module("a.tsx", code).component == component


@pytest.mark.parametrize(
    ("code", "mounts"),
    [
        ("ReactDOM.createRoot(root).render(<A />);", True),
        ("const root = createRoot(box); root.render(<A />);", True),
        ("addEventListener('load', () => { render(<A />, box) });", True),
        ("const toast = () => createRoot(box).render(<A />);", False),
        ("function A() { useEffect(() => createRoot(box)); return <p /> }", False),
    ],
)
def test_whether_it_mounts_itself(code, mounts):
    assert Module("a.jsx", code).mounts_itself == mounts


DRAWS = "export default () => <p />;"


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"App.jsx": DRAWS, "main.jsx": "import A from './App'; createRoot(r).render(<A />)"}, "main.jsx"),
        ({"Card/index.tsx": DRAWS, "Shop.tsx": f"import C from './Card'; {DRAWS}"}, "Shop.tsx"),
        ({"app/layout.tsx": f"{DRAWS} // longer", "app/page.tsx": DRAWS, "app/a/page.tsx": DRAWS}, "app/page.tsx"),
        ({"A.js": DRAWS, "A.test.js": "render(<A />)"}, "A.js"),
        ({"a.js": "if (a < b && c > d) write('<p></p>')", "b.ts": "const a = <T>b;"}, None),
    ],
)
def test_the_main_component_of_a_folder(tmp_path, files, main):
    found = main_component(from_path(write_files(tmp_path, files), Shape()))
    assert (found and found.name) == main
