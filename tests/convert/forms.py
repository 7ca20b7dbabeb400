"""Checks both how a port is spelled and what it prints."""

import porter
from tests import live


def check_form(code, present, absent, target, **options):
    """The port must hold the texts in `present` and none in `absent`, and print what TensorFlow does."""
    port = porter.convert_source(code, target, **options).code
    assert [text for text in present if text not in port] == [], port
    assert [text for text in absent if text in port] == [], port
    expected = live.printed(lambda: live.execute(code))
    live.assert_same_output(live.port_output(code, target, **options), expected)
