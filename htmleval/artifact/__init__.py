"""From bytes to what a browser and a reader get."""

from htmleval.artifact.document import Code, Document
from htmleval.artifact.loading import Shape, from_path, from_text
from htmleval.artifact.model import Artifact
from htmleval.artifact.page import Page

__all__ = ["Artifact", "Code", "Document", "Page", "Shape", "from_path", "from_text"]
