import gc
import weakref

import pytest

from htmleval.artifact import Shape, from_text


@pytest.mark.parametrize(("name", "text"), [("a.html", "<p>Hi</p>"), ("a.md", "Some words."), ("a.js", "run()")])
def test_a_document_is_freed_without_the_collector(name, text):
    """The command seldom runs the collector, so a cycle would keep hundreds of a batch's trees in memory."""
    gc.disable()
    try:
        (document,) = from_text(text, Shape(), name, name).documents
        assert document.parts == [document]
        reference = weakref.ref(document)
        del document
        assert reference() is None
    finally:
        gc.enable()
