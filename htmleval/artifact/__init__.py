"""From bytes to what a browser and a reader get."""

from htmleval.artifact.document import Code, Document
from htmleval.artifact.html.page import Page
from htmleval.artifact.load import Shape, from_path, from_text
from htmleval.artifact.model import Artifact

__all__ = ["Artifact", "Code", "Document", "Page", "Shape", "from_path", "from_text"]
