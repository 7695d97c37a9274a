"""The bytes of the files that a recipe names."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from mds_core import samples
from mds_core.errors import InputError
from mds_core.recipe import File, Inputs, Recipe
from mds_core.sharing.archive import is_archive


@dataclass
class Files:
    """The server holds those in use. Others come back from the browser, or from their link, when they are needed."""

    contents: dict[str, bytes] = field(default_factory=dict)
    """By digest."""
    links: dict[str, str] = field(default_factory=dict)
    """The fragment of each file that came by link, by digest."""

    def __contains__(self, file: File) -> bool:
        return file.digest in self.contents or file.digest in _sample_contents()

    def add(self, name: str, content: bytes) -> File:
        file = File.of(name, content)
        self.contents[file.digest] = content
        return file

    def content(self, file: File) -> bytes:
        """Ask before looking in the cache: knowing a file's digest must not be enough to see another's results."""
        if file not in self:
            raise InputError(f"The file '{file.name}' is no longer here. Choose it again.")
        return _sample_contents().get(file.digest) or self.contents[file.digest]

    def is_project(self, file: File) -> bool:
        return bool(file.part) or file.name.lower().endswith(".mds") or is_archive(self.contents.get(file.digest, b""))

    def keep_only(self, files: Iterable[File]) -> None:
        for digest in self.contents.keys() - {file.digest for file in files}:
            self.contents.pop(digest, None)

    @property
    def nbytes(self) -> int:
        return sum(map(len, list(self.contents.values())))


@cache
def sample_file(name: str) -> File:
    return File.of(samples.SAMPLES[name].title, samples.path(name).read_bytes())


def sample_recipe(name: str) -> Recipe:
    return Recipe(Inputs(sample_file(name)), samples.SAMPLES[name].view)


def sample_of(file: File) -> str | None:
    """The sample's name, if the file is one."""
    return next((name for name in samples.SAMPLES if sample_file(name) == File(file.name, file.digest)), None)


@cache
def _sample_contents() -> dict[str, bytes]:
    return {sample_file(name).digest: samples.path(name).read_bytes() for name in samples.SAMPLES}
