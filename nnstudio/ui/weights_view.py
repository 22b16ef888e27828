"""What the tables of trained weights share."""

from nnstudio.core.messages import Message, tr
from nnstudio.project.project import Project
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import button, label


class WeightsView(View):
    """Typed weights become the start of training, until the user asks for random ones again."""

    title = Message("Weights")
    place = Place.EDITOR
    interval = 0.2

    def begin_bar(self) -> None:
        self.random = button(
            tr("Random weights"),
            tr("Forget the typed weights, and draw the first ones from the seed."),
            lambda: self.studio.edit_setup(Message("Random weights"), lambda s: s.following_seed()),
        )
        self.origin = label(muted=True)
        self.bar.add(self.random, self.origin)

    def untyped_origin(self, project: Project) -> str:
        return tr("The seed draws the first weights")

    def refresh(self, project: Project) -> None:
        typed = project.setup.following_seed() is not project.setup
        self.random.setEnabled(typed)
        self.origin.setText(
            tr("Training starts from typed weights") if typed else self.untyped_origin(project)
        )
