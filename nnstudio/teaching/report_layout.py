"""A report as a document: its items, and then the settings that repeat them."""

from nnstudio import __version__
from nnstudio.core.blocks import Block, Description, Grid, Heading, Words
from nnstudio.core.messages import tr
from nnstudio.project.report import Entry, Report

_APART = " · "


def report_title(report: Report) -> str:
    return report.title.strip() or tr("Lab report")


def report_blocks(report: Report) -> list[Block]:
    blocks: list[Block] = [Heading(report_title(report), 1)]
    if report.author.strip():
        blocks.append(Words(report.author))
    sharing: list[tuple[Description, list[int]]] = []
    for number, entry in enumerate(report.entries, 1):
        known = [description for description, _ in sharing]
        if entry.description not in known:
            known.append(entry.description)
            sharing.append((entry.description, []))
        place = known.index(entry.description)
        sharing[place][1].append(number)
        blocks.append(Heading(f"{number}. {entry.title}"))
        blocks += entry_blocks(entry, (tr("Settings"), f"S{place + 1}"))
    blocks.append(Heading(tr("Settings and conventions")))
    for place, (description, numbers) in enumerate(sharing):
        items = ", ".join(map(str, numbers))
        blocks.append(Heading(tr("S{number}, used in: {items}", number=place + 1, items=items), 3))
        blocks += description_blocks(description, [earlier for earlier, _ in sharing[:place]])
    return [*blocks, made_with()]


def entry_blocks(entry: Entry, *more: tuple[str, str]) -> list[Block]:
    facts = (*entry.circumstances, (tr("Seed"), str(entry.seed)), *more)
    blocks: list[Block] = [*entry.content, *([entry.verdict] if entry.verdict else [])]
    blocks.append(Words(facts_text(facts), small=True))
    if entry.comment.strip():
        blocks.append(Words(entry.comment.strip(), tr("Comment.")))
    return blocks


def description_blocks(description: Description, earlier: list[Description]) -> list[Block]:
    """Tables and conventions that are printed already are only referred to."""
    blocks: list[Block] = [Words(facts_text(description.facts))]
    references = []
    for table in description.tables:
        first = next((k for k, other in enumerate(earlier) if table in other.tables), None)
        if first is not None and isinstance(table, Grid) and table.caption and not table.drawn:
            references.append((table.caption, tr("as in S{number}", number=first + 1)))
        else:
            blocks.append(table)
    if not (conventions := description.conventions):
        return blocks
    first = next((k for k, other in enumerate(earlier) if conventions == other.conventions), None)
    if first is not None:
        references.append((tr("Conventions"), tr("as in S{number}", number=first + 1)))
    elif near := _nearly_as_earlier(conventions, earlier):
        blocks.append(conventions_block(description.replace(conventions=near[1])))
        references.append((tr("Other conventions"), tr("as in S{number}", number=near[0] + 1)))
    else:
        blocks.append(conventions_block(description))
    return [*blocks, Words(facts_text(tuple(references)), small=True)] if references else blocks


def _nearly_as_earlier(
    conventions: tuple[str, ...], earlier: list[Description]
) -> tuple[int, tuple[str, ...]] | None:
    """The first that differs in a few sentences only, such as the tie rule, and those."""
    for place, other in enumerate(earlier):
        if len(other.conventions) == len(conventions):
            own = tuple(a for a, b in zip(conventions, other.conventions, strict=True) if a != b)
            if 3 * len(own) <= len(conventions):
                return place, own
    return None


def conventions_block(description: Description) -> Words:
    return Words(" ".join(description.conventions), tr("Conventions") + ".", small=True)


def facts_text(facts: tuple[tuple[str, str], ...]) -> str:
    return _APART.join(f"{name}:\N{NO-BREAK SPACE}{value}" for name, value in facts)


def made_with() -> Words:
    return Words(tr("Made with NN Studio {version}.", version=__version__), small=True)
