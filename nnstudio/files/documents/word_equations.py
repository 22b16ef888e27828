"""Formulas as Word's own equations, which a student can edit."""

from itertools import takewhile
from xml.sax.saxutils import escape, quoteattr

from nnstudio.files.documents.equations import NOTHING, Node, plain

_LONGEST = 56  # characters in one inline equation: LibreOffice cannot wrap within one
_BREAKS = set("=+−→⇒")
_LITERAL = set("|‖←→%#&()[]{}")  # alone, LibreOffice would take them for broken expressions
_LARGE = set("∑∏∫")
_STYLES = {"letter": ("i", "bi")}


def equation_pieces(node: Node) -> list[str | Node]:
    """A long formula as several, with the operators between them as text."""
    if node.kind != "row" or len(plain(node)) <= _LONGEST:
        return [node]
    pieces: list[str | Node] = []
    held: list[Node] = []
    depth = length = 0
    for part in node.parts:
        depth += (part.text == "(") - (part.text == ")")
        follows_value = held and (held[-1].kind not in ("sign", "gap") or held[-1].text == ")")
        due = length > (_LONGEST * 3 // 4 if depth else _LONGEST // 2)
        if part.text in _BREAKS and follows_value and due:
            pieces += [Node("row", "", tuple(held)), f" {part.text} "]
            held, length = [], 0
        else:
            held.append(part)
            length += len(plain(part))
    return [*pieces, Node("row", "", tuple(held))]


def _bracketed(parts: tuple[Node, ...]) -> list[Node]:
    """Pairs of brackets as one thing, to which a power after them belongs."""
    nodes: list[Node] = []
    opened: list[int] = []
    for part in parts:
        end = part.parts[0] if part.kind == "scripts" else part
        if opened and (ends := nodes[opened[-1]].text + end.text) in ("()", "[]", "{}"):
            start = opened.pop()
            group = Node("brackets", ends, tuple(nodes[start + 1 :]))
            nodes[start:] = [
                group if end is part else part._replace(parts=(group, *part.parts[1:]))
            ]
        else:
            opened += [len(nodes)] * (part.kind == "sign" and part.text in ("(", "[", "{"))
            nodes.append(part)
    return nodes


def _summed(nodes: list[Node]) -> list[Node]:
    """In Word a sum, a product or an integral holds its term."""
    for place in reversed(range(len(nodes))):
        node = nodes[place]
        sign, *limits = (
            node.parts if node.kind in ("scripts", "limits") else (node, NOTHING, NOTHING)
        )
        if sign.kind == "sign" and sign.text in _LARGE:
            term = list(takewhile(lambda each: each.text not in _BREAKS, nodes[place + 1 :]))
            if term and term[0].kind != "sign":
                whole = Node("sum", sign.text, (*limits, Node("row", "", tuple(term))))
                nodes[place : place + 1 + len(term)] = [whole]
    return nodes


def omml(node: Node, bold: bool = False) -> str:
    def part(tag: str, *nodes: Node) -> str:
        return f"<m:{tag}>{omml(Node('row', '', nodes), bold)}</m:{tag}>"

    def setting(name: str, value: str) -> str:
        return f"<m:{name} m:val={quoteattr(value.strip())}/>"

    match node:
        case ("row" | "bold", _, parts):
            grouped = _summed(_bracketed(parts))
            return "".join(omml(each, bold or node.kind == "bold") for each in grouped)
        case ("sum", sign, (below, above, term)):
            hidden = setting("subHide", "1") * (below == NOTHING)
            hidden += setting("supHide", "1") * (above == NOTHING)
            inner = part("sub", below) + part("sup", above) + part("e", term)
            return f"<m:nary><m:naryPr>{setting('chr', sign)}{hidden}</m:naryPr>{inner}</m:nary>"
        case ("scripts", _, (base, below, above)):
            scripts = {"sub": below, "sup": above}
            used = {name: each for name, each in scripts.items() if each != NOTHING}
            tag = "s" + "".join(name.title() for name in used)
            inner = "".join(part(name, each) for name, each in used.items())
            if base.kind == "sign":  # alone, LibreOffice takes it for a broken expression
                base = Node("words", base.text)
            return f"<m:{tag}>{part('e', base)}{inner}</m:{tag}>" if used else omml(base, bold)
        case ("limits", _, (base, below, above)):
            text = omml(Node("words", base.text) if base.kind == "sign" else base, bold)
            for tag, limit in (("limLow", below), ("limUpp", above)):
                if limit != NOTHING:
                    text = f"<m:{tag}><m:e>{text}</m:e>{part('lim', limit)}</m:{tag}>"
            return text
        case ("fraction", _, (top, bottom)):
            return f"<m:f>{part('num', top)}{part('den', bottom)}</m:f>"
        case ("root", _, (radicand, degree)):
            hidden = f"<m:radPr>{setting('degHide', '1')}</m:radPr>" * (degree == NOTHING)
            return f"<m:rad>{hidden}{part('deg', degree)}{part('e', radicand)}</m:rad>"
        case ("accent", mark, parts):
            return f"<m:acc><m:accPr>{setting('chr', mark)}</m:accPr>{part('e', *parts)}</m:acc>"
        case ("brackets", ends, parts):
            both = setting("begChr", ends[0]) + setting("endChr", ends[1])
            return f"<m:d><m:dPr>{both}</m:dPr>{part('e', *parts)}</m:d>"
        case ("matrix", "&", rows):
            lines = (part("e", *row.parts) for row in rows)
            return f"<m:eqArr>{''.join(lines)}</m:eqArr>"
        case ("matrix", _, rows):
            lines = ("".join(part("e", cell) for cell in row.parts) for row in rows)
            return f"<m:m>{''.join(f'<m:mr>{line}</m:mr>' for line in lines)}</m:m>"
    literal = node.kind in ("words", "gap", "function") or node.text in _LITERAL
    style = "<m:nor/>" if literal else setting("sty", _STYLES.get(node.kind, ("p", "b"))[bold])
    text = "\u2002" if node.kind == "gap" else escape(node.text)
    return (
        f'<m:r><m:rPr>{style}</m:rPr><w:rPr><w:rFonts w:ascii="Cambria Math" '
        f'w:hAnsi="Cambria Math"/></w:rPr><m:t xml:space="preserve">{text}</m:t></m:r>'
    )
