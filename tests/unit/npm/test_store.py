"""Finding packages without a registry."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write_files

from htmleval.npm.exports import exported
from htmleval.npm.package import NoSuchPackage, Package, PackageUnavailable, is_registry_spec, split_specifier
from htmleval.npm.store import PackageStore


def test_the_nearest_copy_that_fits_is_used(tmp_path):
    versions = {"node_modules/kit": "1.4.0", "evals/node_modules/kit": "2.1.0"}
    write_files(tmp_path, {f"{place}/package.json": json.dumps({"version": v}) for place, v in versions.items()})
    store = PackageStore(tmp_path / "evals", fetch=False)
    assert [store.find("kit", wanted).version for wanted in ("latest", "2.1", "^1.2", "1.x")] == [
        *["2.1.0"] * 2,
        *["1.4.0"] * 2,
    ]
    assert store.used == ("kit@1.4.0", "kit@2.1.0")
    for wanted in ("3", "next"):
        with pytest.raises(PackageUnavailable, match="--fetch"):
            store.find("kit", wanted)


@pytest.mark.parametrize(
    "spec",
    "--registry=x -g . .. ../kit @../kit @a/.. kit@. kit@.. kit@file:a kit@a.tgz kit@1.0.0-a.tar.gz kit@npm:other "
    "kit@github:a kit@git+ssh:a kit@-g kit@~a".split(),
)
def test_only_a_registry_package_can_be_named(tmp_path, spec):
    name, wanted, _ = split_specifier(spec)
    with pytest.raises(NoSuchPackage):
        PackageStore(tmp_path, fetch=False).find(name, wanted)


@given(st.text("a1@/.-:~ \\\n", max_size=8), st.text("a1@/.-:~^ \\\n#", max_size=6))
def test_an_accepted_spec_is_no_path_flag_or_url(name, wanted):
    if is_registry_spec(name, wanted):
        assert not any(part.startswith((".", "-")) for part in [*name.removeprefix("@").split("/"), wanted])
        assert not set(wanted) & set("/:\\#@\n")
        assert split_specifier(f"{name}@{wanted}/file") == (name, wanted, "file")


def test_exports_follow_conditions_and_the_most_specific_pattern(tmp_path):
    exports = {
        ".": {"node": "./node.js", "import": {"types": "./a.d.ts", "default": "./a.js"}, "default": "./a.cjs"},
        "./*": "./src/*.js",
        "./icons/*.js": ["./svg/*.mjs"],
        "./private/*": None,
    }
    package = Package("kit", write_files(tmp_path, {"package.json": json.dumps({"exports": exports})}))
    found = [exported(package, path, ("import", "default")) for path in ("", "b/c", "icons/x.js", "private/x")]
    assert found == ["./a.js", "./src/b/c.js", "./svg/x.mjs", None]
