"""The tokens rule on the props of components."""

import pytest

TOKENS = {"tokens": {"literalColors": False, "literalLengths": ["padding*", "gap", "font-size", "line-height"]}}


@pytest.mark.parametrize(
    ("name", "code", "found"),
    [
        ("a.jsx", '<A p="13px" mt="17px" />', ["length 13px for padding"]),
        ("a.jsx", '<A px="1rem" fz="9px" />', ["length 1rem for padding-inline", "length 9px for font-size"]),
        ("a.jsx", '<A paddingTop="2px" gap="3px" />', ["length 2px for padding-top", "length 3px for gap"]),
        ("a.jsx", '<A p={{base: "md", sm: "13px"}} />', ["length 13px for padding"]),
        ("a.jsx", '<A p={["md", "13px"]} />', ["length 13px for padding"]),
        ("a.jsx", '<A p="md" pt="0" pb="5%" gap="var(--a)" label="13px" />', []),
        ("a.jsx", '<p p="13px" />', []),
        ("a.jsx", 'import {A} from "@mui/material"; <A p={2} />', []),
        ("a.jsx", 'import {A} from "@mantine/core"; <A p={13} pt={0} lh={1.5} />', ["length 13px for padding"]),
        ("a.vue", '<template><A font-size="9px" /></template>', ["length 9px for font-size"]),
        ("a.jsx", '<A gradient={{from: "#f00", to: "blue", deg: 90}} />', ["colour #f00"]),
        ("a.jsx", 'const g = {from: "#f00"}; <A gradient={g} />', ["colour #f00"]),
        ("a.jsx", '<A c={{base: "#f00"}} data={{id: "#fab"}} />', ["colour #f00"]),
        ("a.vue", """<template><A :gradient="{from: '#f00'}" /></template>""", ["colour #f00"]),
    ],
)
def test_style_props(graded, name, code, found):
    evidence = graded(TOKENS, code, name).rules[0].evidence
    assert [place.note.removeprefix("literal ") for place in evidence] == found
