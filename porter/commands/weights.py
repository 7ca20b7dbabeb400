"""`porter weights`: list a weight file, and rewrite it as safetensors."""

from __future__ import annotations

import re
from pathlib import Path

import click

from porter.weights import WeightFile, export_weights, list_weights
from porter.weights.export import SAFETENSORS_DTYPES

_SUFFIX = re.compile(r"(\.weights)?\.(h5|hdf5|keras|index|meta|pb|data-\d{5}-of-\d{5})$")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--to", "target", type=click.Choice(["torch", "paddle"]), help="Also write safetensors for this target."
)
@click.option(
    "-o", "--output", "out", type=click.Path(path_type=Path), help="By default NAME_TARGET.safetensors."
)
def command(file: Path, target: str | None, out: Path | None) -> None:
    """List the tensors in FILE, and with --to write them as safetensors.

    FILE is a checkpoint, a folder of checkpoints, a SavedModel, or an .h5 or .keras file. A port needs no
    such step: it loads these files as they are.
    """
    if target is None:
        if out is not None:
            raise click.UsageError("-o needs --to torch or --to paddle")
        _show(list_weights(file))
        return
    named = file if file.name not in ("", "..") else file.resolve()
    out = out or named.with_name(f"{_SUFFIX.sub('', named.name)}_{target}.safetensors")
    found = export_weights(file, target, out)
    _show(found)
    for tensor in found.tensors:
        if tensor.dtype not in SAFETENSORS_DTYPES:
            click.echo(f"{file}: left out {tensor.name}, since safetensors has no {tensor.dtype}", err=True)
    click.echo(f"Wrote {out}")


def _show(found: WeightFile) -> None:
    width = max((len(tensor.name) for tensor in found.tensors), default=0)
    for tensor in found.tensors:
        click.echo(f"{tensor.name:<{width}}  {tensor.dtype:<9} {list(tensor.shape)}")
    values = sum(tensor.size for tensor in found.tensors)
    click.echo(f"{found.path}: {found.kind}, {len(found.tensors)} tensors, {values:,} values")
