"""Self-contained pages that show a source beside its port."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from porter.report.listing import side_by_side
from porter.report.parity import overview
from porter.report.plots import chart
from porter.report.templating import render
from porter.sources.writing import write_atomically

if TYPE_CHECKING:
    from porter.parity.results import ParityResult
    from porter.results import Conversion


def parity_page(result: ParityResult) -> str:
    return render(
        "html/parity.html.j2",
        listings=[(file, side_by_side(file.text, file.port_text, file.pairs)) for file in result.files],
        loss_chart=chart({"original": result.losses, "port": result.port_losses}),
        error_chart=chart({"error": result.errors}, logarithmic=True, limit=result.rtol),
        **overview(result),
    )


def write_parity_page(result: ParityResult, path: Path | str) -> None:
    write_atomically(Path(path), parity_page(result).encode())


def write_conversion_page(conversion: Conversion, path: Path | str) -> None:
    listings = []
    for file in conversion.files:
        if file.changed or file.marks:
            # Of the port's lines that come from one line, the last is the statement itself.
            pairs = {line: port_line for port_line, line in sorted(file.source_map.items())}
            listings.append((file, side_by_side(file.original, file.code, pairs.items())))
    page = render("html/conversion.html.j2", conversion=conversion, listings=listings)
    write_atomically(Path(path), page.encode())
