"""The kinds of network, in the order of their workspaces. Shared code knows only this list."""

from nnstudio.core.family import Family
from nnstudio.core.messages import Message

FAMILIES = {
    family.key: family
    for family in (
        Family("recurrent", Message("Dynamics"), "nnstudio.families.recurrent"),
        Family("learning", Message("Learning"), "nnstudio.families.layered"),
        Family("competitive", Message("Self-organisation"), "nnstudio.families.competitive"),
        Family(
            "memories", Message("Dynamics"), "nnstudio.families.recurrent.two_layer", "recurrent"
        ),
    )
}
