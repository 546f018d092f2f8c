"""What assistive technology is told of a tree's elements. Ask through `tree.derived(Accessibility)`."""

from htmleval.artifact.html.names import Names
from htmleval.artifact.html.roles import MAY_HAVE_A_ROLE, PRESENTATIONAL, role_of
from htmleval.artifact.html.states import STATES, State
from htmleval.artifact.html.tree import Element, Tree
from htmleval.artifact.html.visibility import is_aria_hidden, is_visible, shown_lineage


class Accessibility:
    """Worked out from the markup. A rendered tree has a subclass that asks the browser first."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.names = Names(tree)

    def with_role(self, roles: tuple[str, ...]) -> list[Element]:
        return [element for element in self.tree.root.select(MAY_HAVE_A_ROLE) if self.role(element) in roles]

    def role(self, element: Element) -> str:
        return role_of(element)

    def name(self, element: Element) -> str:
        return self.names.name(element)

    def state(self, element: Element, state: str) -> State:
        return STATES[state](element)

    def obstacle(self, element: Element) -> str | None:
        """What keeps a shown element from assistive technology, in words that follow "is"."""
        for near in shown_lineage(self.tree, element):
            if is_aria_hidden(near):
                return "hidden from screen readers by aria-hidden"
            if near.attr("inert") is not None:
                return "inert"
        return None

    def is_behind_a_modal(self, element: Element) -> bool:
        return False

    def needs_a_name(self, element: Element) -> bool:
        """Whether a screen reader comes to the element, and says more of it than its content."""
        is_reachable = is_visible(self.tree, element) and not self.obstacle(element)
        return is_reachable and self.role(element) != PRESENTATIONAL
