"""The one progress bar of the course."""

from collections.abc import Iterable
from operator import length_hint
from typing import Any

from tqdm.auto import tqdm


def progress(
    items: Iterable[Any] | None = None, *, label: str, unit: str, total: int | None = None, delay: float = 0.5
) -> Any:
    """A bar for terminals and notebooks, which appears after `delay` seconds and is cleared at the end."""
    large = (length_hint(items) if total is None else total) not in range(1, 1000)  # write 1.2M, not 1200000
    return tqdm(items, desc=label, unit=unit, total=total, unit_scale=large, delay=delay, leave=False)
