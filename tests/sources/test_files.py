"""Files as people save them."""

import codecs

import pytest

import porter
from porter.sources.files import MAX_CODE_BYTES

CLEAN = '''"""Softmax."""
import tensorflow as tf

def f(x):  # 模型
    if x is not None:
        y = tf.reduce_sum(x,
                          axis=0)
    return tf.exp(y), "名字"

print(f(tf.ones([2])))
'''


def port_bytes(tmp_path, data, name="main.py"):
    (tmp_path / name).write_bytes(data)
    conversion = porter.convert(tmp_path / name, "torch", force=True)
    assert conversion.complete
    return conversion.output.read_bytes()


SAVINGS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom and crlf": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "mixed ends": lambda text: text.replace('"""\n', '"""\r\n').replace("模型\n", "模型\r\n").encode(),
    "tabs": lambda text: (
        text.replace("\n        y", "\n\t\ty")
        .replace("\n    i", "\n\ti")
        .replace("\n    r", "\n\tr")
        .encode()
    ),
    "form feed": lambda text: text.replace("\ndef", "\n\f\ndef").encode(),
    "gbk": lambda text: f"# -*- coding: gbk -*-\n{text}".encode("gbk"),
    "gbk before its cookie": lambda text: f"# 作者\n# coding=gbk\n{text}".encode("gbk"),
    "no last newline": lambda text: text.rstrip().encode(),
    "shebang": lambda text: f"#!/usr/bin/env python\n{text}".encode(),
    "line separator in a comment": lambda text: text.replace("模型", "a\u2028b\x85c").encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_the_port_is_the_clean_one_saved_the_same_way(saving, tmp_path):
    clean, save = porter.convert_source(CLEAN, "torch").code, SAVINGS[saving]
    port = port_bytes(tmp_path, save(CLEAN))
    assert port.replace(b"\n\tt", b"\n    t") == save(clean)


def test_utf16_becomes_utf8_which_python_can_run(tmp_path):
    assert port_bytes(tmp_path, CLEAN.encode("utf-16")).decode() == porter.convert_source(CLEAN, "torch").code


def test_a_path_may_have_spaces_and_any_letters(tmp_path):
    assert b"torch.exp" in port_bytes(tmp_path, CLEAN.encode(), "第 1 课 é.py")


def test_a_form_feed_may_start_a_line_of_code(tmp_path):
    port = port_bytes(tmp_path, CLEAN.replace("\nprint", "\n\fprint").encode())
    assert port.decode().replace("\f", "") == porter.convert_source(CLEAN, "torch").code


def test_a_long_sum_converts(target):
    code = porter.convert_source(
        "import tensorflow as tf\nx = " + " + ".join(["tf.ones([2])"] * 450), target
    ).code
    assert code.count(f"{target}.ones") == 450


def test_a_cookie_stays_on_the_first_line_when_the_import_goes(tmp_path):
    port = port_bytes(
        tmp_path, "# coding: latin-1\nimport tensorflow as tf\nprint('é', tf.ones([1]))\n".encode("latin-1")
    )
    assert port.startswith(b"# coding: latin-1\nimport torch\n") and b"'\xe9'" in port


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        (CLEAN.encode("gbk"), 4, "byte 0xd0 is not utf-8; save it as UTF-8"),
        (b"# coding: klingon\n", 1, "unknown encoding: klingon"),
        (b"# coding: hex\nx = 1\n", 1, "not a text encoding"),
        (b"x = 1\ndef f(:\n", 2, "cannot parse"),
        (b"x = 1\0\n", 1, "cannot parse"),
        (b"x = " + b"f(" * 50_000 + b")" * 50_000, 1, "nested too deeply"),
        (b"x = a" + b".f()" * 50_000, 1, "nested too deeply"),
        (b"y = 1\nx = 1" + b" + 1" * 1500, 2, "nested too deeply"),
        (b"print 1\nx = " + b"f(" * 50_000 + b")" * 50_000, 2, "nested too deeply"),
        (b"x = " + b"-" * 50_000 + b"1", 1, "nested too deeply"),
        (b"#" * (MAX_CODE_BYTES + 1), 1, "larger than the 4 MB"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_bad_file_is_refused_with_its_cause(data, line, cause, tmp_path):
    with pytest.raises(porter.PorterError, match=cause) as caught:
        port_bytes(tmp_path, data)
    assert (caught.value.path, caught.value.line) == (tmp_path / "main.py", line)
    assert [path.name for path in tmp_path.iterdir()] == ["main.py"]
