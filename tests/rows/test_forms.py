"""The samples of a row reach each of its native forms, so that none goes unchecked."""

import porter
from porter.rewrite import forms
from porter.tables import load_table
from porter.tables.samples import sample_program


def test_samples_reach_every_form(target, monkeypatch):
    reached, fill = set(), forms._Filling.fill

    def recording_fill(filling):
        made = fill(filling)
        reached.add(id(filling.form))
        return made

    monkeypatch.setattr(forms._Filling, "fill", recording_fill)
    missed = []
    for row in load_table().rows():
        own = [form for form in row.native if target in form.code and form.when]
        for sample in row.samples:
            if all(id(form) in reached for form in own):
                break
            program = sample_program(row, sample)
            porter.convert_source(program.code, target, tf="2", keras="3" if program.keras3 else "2")
        missed += [
            (row.name, row.native.index(form)) for form in own if row.samples and id(form) not in reached
        ]
    assert not missed, f"no sample reaches these forms: {missed}"
