"""What the Report menu and the review dialog both say."""

from nnstudio.core.messages import Message, tr


def export_choices() -> list[tuple[str, str, str]]:
    """Each format's suffix, command and tip."""
    return [
        (".pdf", tr("Export as PDF…"), tr("A4 pages, to print or hand in.")),
        (".docx", tr("Export as Word…"), tr("A document to go on editing, with its equations.")),
        (".html", tr("Export as HTML…"), tr("One file, for any browser.")),
    ]


def nothing_added() -> Message:
    return Message(
        "Nothing has been added yet. Point at a view and press Ctrl+R, or choose “Add to report” "
        "under its ⋯ button."
    )
