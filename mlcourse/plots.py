"""Drawing that several lessons share."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

T = TypeVar("T")

# Told apart with any kind of colour blindness. Class -1 is blue and class +1 is red throughout.
BLUE, RED, GREEN, ORANGE, PURPLE, GREY = (
    "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#666666",
)  # fmt: skip


def use_style() -> None:
    """Give every later figure the course's look."""
    plt.rcParams["axes.prop_cycle"] = plt.cycler(color=[BLUE, RED, GREEN, ORANGE, PURPLE, GREY])
    plt.rcParams["axes.spines.top"] = plt.rcParams["axes.spines.right"] = False
    plt.rcParams["figure.figsize"] = (6.4, 3.8)
    plt.rcParams["figure.constrained_layout.use"] = True
    plt.rcParams["axes.titlesize"] = 11


def points(ax: Axes, X: np.ndarray, y: np.ndarray, size: float = 22) -> None:
    """Scatter planar points: red triangles where y > 0, blue discs elsewhere."""
    for chosen, colour, marker, label in ((y <= 0, BLUE, "o", "−1"), (y > 0, RED, "^", "+1")):
        ax.scatter(
            X[chosen, 0], X[chosen, 1], size, colour, marker=marker, label=f"class {label}",
            edgecolors="white", linewidths=0.4, zorder=3,
        )  # fmt: skip


def boundary(
    ax: Axes,
    score: Callable[[np.ndarray], np.ndarray],
    box: tuple[float, float, float, float],
    *,
    margins: bool = False,
    steps: int = 150,
) -> None:
    """Shade the box (left, right, bottom, top) by the sign of `score`, which maps (m, 2) to (m,).

    With `margins`, dash the curves where the score is -1 and +1.
    """
    u, v = np.meshgrid(np.linspace(*box[:2], steps), np.linspace(*box[2:], steps))
    scores = np.reshape(score(np.column_stack([u.ravel(), v.ravel()])), u.shape)
    shades = ListedColormap([BLUE, RED])
    ax.imshow(scores >= 0, shades, vmin=0, vmax=1, alpha=0.15, extent=box, origin="lower")
    ax.contour(u, v, scores, [0], colors="black", linewidths=1.3)
    if margins:
        ax.contour(u, v, scores, [-1, 1], colors=GREY, linewidths=0.9, linestyles="dashed")


def digit(ax: Axes, pixels: np.ndarray, title: str = "") -> None:
    """Show 784 pixels as dark ink on white."""
    ax.imshow(np.reshape(pixels, (28, 28)), cmap="gray_r")
    ax.set(title=title, xticks=[], yticks=[])
    ax.spines[:].set_visible(True)


def signed_image(ax: Axes, image: np.ndarray, title: str = "", label: str = "weight") -> None:
    """Show a matrix with positive entries in red, negative ones in blue and zero in white."""
    top = np.abs(image).max() or 1
    shown = ax.imshow(image, cmap="RdBu_r", vmin=-top, vmax=top)
    ax.set(title=title, xlabel="pixel column", ylabel="pixel row")
    plt.colorbar(shown, ax=ax, label=label, shrink=0.8)


def slider(draw: Callable[[Any], None], name: str, values: Sequence[float], start: float) -> None:
    """Redraw `draw(value)` as a slider moves through `values`, from the one nearest `start`."""
    import ipywidgets
    from IPython.display import display
    from IPython.utils.capture import capture_output

    picture = ipywidgets.Output()

    def redraw(_: object = None) -> None:
        # Not `with picture:`, which can stall nbclient (its issue 312) until the cell times out.
        with capture_output() as drawn:
            try:
                draw(control.value)
            except Exception as error:
                print(f"Not drawn for {name} = {control.label}: {error!r}")
            plt.show()
        printed = [{"output_type": "stream", "name": "stdout", "text": drawn.stdout}]
        picture.outputs = printed * bool(drawn.stdout) + [
            {"output_type": "display_data", "data": shown.data, "metadata": shown.metadata}
            for shown in drawn.outputs
        ]

    control = ipywidgets.SelectionSlider(
        options=[(f"{value:.4g}", value) for value in values],
        value=min(values, key=lambda value: abs(value - start)),
        description=name,
        continuous_update=False,
    )
    redraw()
    control.observe(redraw, "value")
    display(ipywidgets.VBox([control, picture]))


def progress(items: Iterable[T], label: str) -> Iterable[T]:
    """Iterate with a progress bar."""
    from tqdm import tqdm

    return tqdm(items, desc=label, file=sys.stdout, ncols=80, mininterval=0.5)
