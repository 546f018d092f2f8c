"""From bytes to what a browser and a reader get."""

from htmleval.artifact.document import Code, Document
from htmleval.artifact.loading import Artifact, Shape, from_path, from_text
from htmleval.artifact.page import Page

__all__ = ["Artifact", "Code", "Document", "Page", "Shape", "from_path", "from_text"]
