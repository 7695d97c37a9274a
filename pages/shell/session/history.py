"""The recipes that a visitor has had, for Undo and Redo."""

from dataclasses import dataclass, replace

from mds_core.recipe import File, Recipe

MOST_STEPS, MOST_SHELVED = 100, 20


@dataclass(frozen=True)
class Step:
    recipe: Recipe
    is_oriented: bool = True
    """False from a change of the inputs until their map has been aligned to the last one."""


@dataclass(frozen=True)
class Shelved:
    """The recipe as it stood when the visitor turned from its file, or sheet, to another."""

    sheet: str | None
    """The one that was read, whether it was chosen or guessed."""
    recipe: Recipe


@dataclass(frozen=True)
class History:
    present: Step
    past: tuple[Step, ...] = ()
    """The latest first, as in `future` and `shelf`."""
    future: tuple[Step, ...] = ()
    shelf: tuple[Shelved, ...] = ()

    @property
    def recipe(self) -> Recipe:
        return self.present.recipe

    @property
    def files(self) -> list[File]:
        """Those of the present first, and then of the nearest past."""
        steps = self.present, *self.past, *self.future
        recipes = [*(step.recipe for step in steps), *(shelved.recipe for shelved in self.shelf)]
        return list(dict.fromkeys(file for recipe in recipes for file in recipe.files))

    def then(self, recipe: Recipe, is_oriented: bool = False) -> "History":
        """One step on. `is_oriented` says that the view was made for these inputs."""
        if recipe == self.recipe:
            return self
        is_oriented |= self.present.is_oriented and recipe.inputs == self.recipe.inputs
        return replace(self, present=Step(recipe, is_oriented), past=(self.present, *self.past)[:MOST_STEPS], future=())

    def amended(self, recipe: Recipe, is_oriented: bool = False) -> "History":
        """A change that is no step of its own."""
        present = Step(recipe, is_oriented or self.present.is_oriented)
        return self if present == self.present else replace(self, present=present)

    def in_one_step_from(self, start: Step) -> "History":
        """Without the steps between that one and the present."""
        at = next((at for at, step in enumerate(self.past) if step is start), 0)
        return replace(self, past=self.past[at:]) if at else self

    def undone(self) -> "History":
        if not self.past:
            return self
        return replace(self, present=self._here(self.past[0]), past=self.past[1:], future=(self.present, *self.future))

    def redone(self) -> "History":
        if not self.future:
            return self
        present = self._here(self.future[0])
        return replace(self, present=present, past=(self.present, *self.past), future=self.future[1:])

    def leaving(self, digest: str) -> "History | None":
        """Redone, or else undone, to the nearest step that has other data than that file, if there is one."""
        for steps, move in ((self.future, History.redone), (self.past, History.undone)):
            history = self
            for step in steps:
                history = move(history)
                if step.recipe.inputs.data.digest != digest:
                    return history
        return None

    def superseded(self, present: Step) -> "History":
        """With that step in the place of all those on the present data, which cannot be had any more."""
        gone = self.recipe.inputs.data.digest
        past = tuple(step for step in self.past if step.recipe.inputs.data.digest != gone)
        future = tuple(step for step in self.future if step.recipe.inputs.data.digest != gone)
        return replace(self, present=present, past=past, future=future)

    def shelving(self, sheet: str | None) -> "History":
        """With the present recipe on the shelf, in place of an older one for its file and sheet."""
        place = self.recipe.inputs.data.digest, sheet
        others = (each for each in self.shelf if (each.recipe.inputs.data.digest, each.sheet) != place)
        return replace(self, shelf=(Shelved(sheet, self.recipe), *others)[:MOST_SHELVED])

    def as_left(self, digest: str, sheet: str | None = None) -> Recipe | None:
        """For that sheet of the file, or else for its last."""
        shelved = (each for each in self.shelf if each.recipe.inputs.data.digest == digest)
        return next((each.recipe for each in shelved if sheet in (None, each.sheet)), None)

    def _here(self, step: Step) -> Step:
        """Undo and Redo stay on the page that is open."""
        return replace(step, recipe=step.recipe.viewed(page=self.recipe.view.page))
