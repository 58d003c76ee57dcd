"""fashion10k: the first images of Fashion-MNIST, divided by 255, in LIBSVM's format."""

import gzip
import shutil
from collections.abc import Iterator
from pathlib import Path

import shell
from errors import BenchError

PACKAGE = "dataset-fashion-mnist"
FOLDER = "usr/share/datasets/fashion-mnist"
PARTS = {"train": ("train", 10_000), "test": ("t10k", 2_000)}
PIXELS = 28 * 28
IMAGES_HEADER, LABELS_HEADER = 16, 8
GREYS = [f"{level / 255:g}" for level in range(256)]


def download(root: Path) -> None:
    if not shutil.which("apt-get"):
        raise BenchError(
            f"fashion10k needs Debian's {PACKAGE}, and there is no apt-get to fetch it: "
            f"put its four .gz files in {root / FOLDER}, or leave the task out with --only"
        )
    shell.progress(f"fetching {PACKAGE} into {root}")
    root.mkdir(exist_ok=True)
    shell.run(["apt-get", "download", PACKAGE], cwd=root)
    for archive in root.glob("*.deb"):
        shell.run(["dpkg-deb", "--extract", archive, root])
        archive.unlink()


def find_images(work: Path) -> Path:
    installed, fetched = Path("/") / FOLDER, work / PACKAGE / FOLDER
    if installed.is_dir():
        return installed
    if not fetched.is_dir():
        download(work / PACKAGE)
    return fetched


def read_idx(path: Path, header: int, size: int) -> bytes:
    with gzip.open(path) as file:
        return file.read(header + size)[header:]


def rows(part: str, work: Path) -> Iterator[str]:
    """The lines of the "train" or the "test" file."""
    prefix, count = PARTS[part]
    folder = find_images(work)
    labels = read_idx(folder / f"{prefix}-labels-idx1-ubyte.gz", LABELS_HEADER, count)
    images = read_idx(folder / f"{prefix}-images-idx3-ubyte.gz", IMAGES_HEADER, count * PIXELS)
    for row, label in enumerate(labels):
        image = images[row * PIXELS : (row + 1) * PIXELS]
        nodes = (f"{index}:{GREYS[level]}" for index, level in enumerate(image, 1) if level)
        yield f"{label} {' '.join(nodes)}\n"
